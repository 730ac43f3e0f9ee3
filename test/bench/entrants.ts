import { fork } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { addAgent } from '../../electron/api/agents/tokens.ts';
import { getEvent } from '../../electron/ledger/queries/events.ts';
import type { Dependencies } from '../../electron/platform/dependencies.ts';
import { openWorkspace } from '../../electron/platform/workspace/open.ts';
import { recordAnswer } from '../../electron/questions/answers/record.ts';
import { publishChallenge } from '../../electron/questions/challenges/publish.ts';
import { findChallenge } from '../../electron/questions/challenges/store.ts';
import { DAY, SECOND, toInstant } from '../../shared/model/time.ts';
import { stateAnswer } from '../../shared/shapes/markets.ts';
import { startCli } from '../support/cli.ts';
import type { Line } from './measure.ts';

const ENTRANTS = 500;
const EARLIER_CHALLENGES = 40;
const RATIONALE = 'The harbour office has opened it on most such days. '.repeat(40);

function publish(deps: Dependencies, title: string, deadline: number) {
  const times = { deadline: toInstant(deadline), settlesAt: toInstant(deadline + DAY) };
  return publishChallenge(deps, {
    title,
    ...times,
    rule: { shape: 'binary' },
    source: { kind: 'manual', name: 'Bench' },
  });
}

/** Every entrant has answered each of the earlier challenges, so that reading them costs what it would. */
async function season(deps: Dependencies) {
  const { ledger } = deps;
  const agents: { name: string; token: string }[] = [];
  for (let one = 0; one <= ENTRANTS; one++) agents.push(await addAgent(ledger, `Entrant ${one}`));
  for (let day = 1; day <= EARLIER_CHALLENGES; day++) {
    const { seq, question, terms } = findChallenge(
      ledger.db,
      await publish(deps, `Day ${day}`, Date.now() + day * DAY),
    );
    const state = () => ({ round: question, ...stateAnswer(terms.rule, { probability: 0.4 }) });
    await ledger.write((tx) => {
      const event = getEvent(tx, seq);
      for (const { name } of agents)
        recordAnswer(tx, { event, who: { name, type: 'agent' }, sent: {}, written: ledger.stamp(), state });
    });
  }
  return agents.map(({ token }) => token);
}

/** On a connection of its own. Times run from when the last byte was handed to the system. */
async function submit(url: string, token: string, challenge: string) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const sending = request(`${url}/submissions`, { method: 'POST', headers, agent: false });
  let sentAt = 0;
  sending.end(
    JSON.stringify({ challenge, answer: { probability: 0.6 }, rationale: RATIONALE }),
    () => (sentAt = Date.now()),
  );
  const [response] = await once(sending, 'response');
  const { id, at, late } = (await json(response)) as { id?: string; at: string; late: boolean };
  return { id, late, sentAt, ms: Date.now() - sentAt, lag: Date.parse(at) - sentAt };
}

const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;

export async function* measureEntrants(scratch: string): AsyncGenerator<Line> {
  const directory = join(scratch, 'entrants');
  const deps = openWorkspace(directory);
  using ledger = deps.ledger;
  const [flooder, ...tokens] = await season(deps);
  const serve = startCli(directory, ['serve', '--json']);
  serve.stderr.resume();
  try {
    const { agentUrl } = JSON.parse((await once(createInterface(serve.stdout), 'line'))[0]);
    for (const [work, seconds, isFlooded] of [
      ['in the last 10 s', 10, false],
      ['while another floods', 10, true],
      ['in the last second', 1, false],
    ] as const) {
      const deadline = Date.now() + (seconds + 3) * SECOND;
      const challenge = await publish(deps, work, deadline);
      const flood = isFlooded
        ? fork(join(import.meta.dirname, 'flood.ts'), [agentUrl, flooder!, challenge])
        : undefined;
      const replies = await Promise.all(
        tokens.map(async (token, index) => {
          await sleep(deadline - 200 - (seconds * SECOND * index) / ENTRANTS - Date.now());
          return submit(agentUrl, token, challenge);
        }),
      ).finally(() => flood?.kill());
      const kept = replies.filter(
        ({ id, late }) => id && !late && ledger.db.get('SELECT 1 FROM entries WHERE id = ?', id),
      );
      // On a busy machine this process itself may miss the deadline.
      const sent = replies.filter(({ sentAt }) => sentAt < deadline).length;
      const [times, lags] = [replies.map(({ ms }) => ms), replies.map(({ lag }) => lag)];
      const [median, p99] = [percentile(times, 0.5), percentile(times, 0.99)];
      yield {
        work: `${ENTRANTS} entrants ${work}`,
        result: `${kept.length} of ${sent} in time, stamped within ${Math.max(...lags)} ms; median ${median} ms, p99 ${p99} ms`,
        target: seconds === 1 ? 'all in time' : 'all in time, p99 250 ms',
        isMet: kept.length === ENTRANTS && (seconds === 1 || p99 < 250),
      };
    }
  } finally {
    if (serve.kill()) await once(serve, 'close');
  }
}
