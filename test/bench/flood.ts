import { request } from 'node:http';

// One entrant at its worst, until it is stopped: the dearest reads and the largest bodies, up to 600 a second.
const [url, token, challenge] = process.argv.slice(2);
const largest = JSON.stringify({ challenge, answer: { samples: Array(250_000).fill(0.5) } });
const longest = JSON.stringify({
  challenge,
  answer: { probability: 0.5 },
  reason: 'Again',
  rationale: 'x'.repeat(100_000),
});
const SENDS = [
  ['/challenges'],
  ['/track-records'],
  ['/scorecard'],
  ['/submissions', largest],
  ['/submissions', longest],
];
const AT_ONCE = 60;
let sent = 0;

function send() {
  const [path, body] = SENDS[sent++ % SENDS.length]!;
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  request(`${url}${path}`, { method: body ? 'POST' : 'GET', headers }, (response) => response.resume())
    .on('error', () => {})
    .on('close', () => setTimeout(send, 100))
    .end(body);
}

for (let one = 0; one < AT_ONCE; one++) send();
