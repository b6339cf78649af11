// Gives each event the folder for its hour, in UTC. A field that starts with __ is used for
// the output path and is not written:
//
//   restamp run s3-partition.js events.ndjson -o 'out/{__partition}/events.ndjson.gz'
//
// --var layout=hive suits Athena and Spark; layout=newest makes a listing start with the newest.
const LAYOUTS = new Map([
  ['plain', C.Time.timePartition],
  ['hive', C.Time.hiveTimePartition],
  ['newest', C.Time.s3TimePartition],
]);

const partition = LAYOUTS.get(C.vars.layout ?? 'plain');
if (partition === undefined) {
  throw new Error('--var layout must be plain, hive or newest');
}
__e.__partition = partition(__e.timestamp, 'h') ?? 'undated';
