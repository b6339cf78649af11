const payload = JSON.parse(__e.payload);
__e.order = payload.order;
__e.total = payload.price * payload.count;
payload.seen = true;
__e.payload = JSON.stringify(payload);
