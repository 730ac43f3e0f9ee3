// The least that each kind of work can cost. Plain JavaScript, so that stripping types adds nothing to a floor.
import { hash } from 'node:crypto';
import { createReadStream } from 'node:fs';

const [work, path] = process.argv.slice(2);
const open = async () => new (await import('better-sqlite3')).default(path, { readonly: true });
const doubles = (bytes) => new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8);

const floors = {
  async score() {
    const db = await open();
    const outcomes = new Map();
    for (const [seq, bytes] of db.prepare('SELECT seq, outcomes FROM events').raw().iterate())
      outcomes.set(seq, doubles(bytes));
    let total = 0;
    for (const [event, bytes] of db.prepare('SELECT event, probabilities FROM forecasts').raw().iterate()) {
      const [stated, happened] = [doubles(bytes), outcomes.get(event)];
      for (let slot = 0; slot < stated.length; slot++) total += (stated[slot] - happened[slot]) ** 2;
    }
    return total;
  },
  async verify() {
    let matches = 0;
    for (const [id, kind, body] of (await open()).prepare('SELECT id, kind, body FROM entries').raw().iterate()) {
      if (hash('sha256', `${kind}\n${body}`) === id) matches++;
    }
    return matches;
  },
  async import() {
    const { parse } = await import('csv-parse');
    let rows = 0;
    await new Promise((resolve) =>
      createReadStream(path)
        .pipe(parse())
        .on('data', () => rows++)
        .on('end', resolve),
    );
    return rows;
  },
};

console.log(await floors[work]());
