const request = /^(\w+) (\S+) (\d{3}) (\d+)ms/.exec(__e.request);
if (request !== null) {
  __e.method = request[1];
  __e.path = request[2];
  __e.status = Number(request[3]);
  __e.slow = request[4] > 500;
}
