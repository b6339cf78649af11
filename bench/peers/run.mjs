// Runs a job in Bun or Node: run.mjs JOB INPUT. The job is the function of that name
// in jobs.mjs, or else restamp's own script.
import fs from 'node:fs';
import * as jobs from './jobs.mjs';

const [name, input] = process.argv.slice(2);
const transform = jobs[name] ?? new Function('__e', `${fs.readFileSync(new URL(`../jobs/${name}.js`, import.meta.url))}\nreturn __e`);

function write(text) {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) {
    try {
      done += fs.writeSync(1, bytes, done);
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
    }
  }
}

const file = fs.openSync(input);
const buffer = Buffer.allocUnsafe(64 << 10);
for (let held = 0, count; (count = fs.readSync(file, buffer, held, buffer.length - held)) > 0;) {
  held += count;
  const end = buffer.lastIndexOf(10, held - 1);
  let output = '';
  for (const line of buffer.toString('utf8', 0, end).split('\n')) {
    const event = transform(JSON.parse(line));
    if (event) output += JSON.stringify(event) + '\n';
  }
  write(output);
  held = buffer.copy(buffer, 0, end + 1, held);
}
