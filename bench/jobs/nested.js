__e.user.id = String(__e.user.id);
__e.user.place = { country: __e.user.country, city: __e.user.city };
delete __e.user.country;
delete __e.user.city;
