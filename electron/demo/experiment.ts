import { required } from '../../shared/model/errors.ts';
import { DEMO } from '../../shared/presentation/demo.ts';
import { gridDefinition } from '../forecasting/experiments/grid-design.ts';
import { keepDesign } from '../forecasting/experiments/store.ts';
import { roundNamed } from '../forecasting/jobs/rounds.ts';
import { draft } from '../ledger/entries.ts';
import type { Act } from './act.ts';
import { AGENT, MODEL } from './cast.ts';
import { roundOf, termsOf } from './entries.ts';
import type { PlayedEvent } from './season.ts';
import { askAgent, askModel, type Job } from './trace.ts';
import type { Random } from './world.ts';

const SAMPLED = 150;

const FILE = `# These two are simulated, and cannot be asked again. To run it, name two models of your own.
name: ${DEMO.experiment}
forecasters: [${MODEL.name}, ${AGENT.name}]
events: { limit: ${SAMPLED} }
gate: { candidate: ${AGENT.name}, baseline: ${MODEL.name} }
`;

function jobOn(event: PlayedEvent): Job {
  const last = required(event.rounds.at(-1), 'round');
  return { event, round: roundOf(event, draft('question', termsOf(event)).id, last).id, truth: last.truth };
}

/** Registers an experiment on the latest events, and only then has both arms answer. */
export function experimentOn(random: Random, season: PlayedEvent[], at: number): Act {
  const jobs = season.slice(-SAMPLED).map(jobOn);
  const name = DEMO.experiment;
  const members = [MODEL, AGENT];
  const comparisons = [{ candidate: AGENT.name, baseline: MODEL.name }];
  const definition = gridDefinition.parse({
    kind: 'grid',
    forecasters: members.map((member) => member.name),
    events: jobs.length,
    contexts: ['both'],
    repeats: 1,
    arms: members.map((member) => ({ name: member.name, forecaster: member.name, prompt: null, mode: 'both' })),
    comparisons,
    gate: comparisons,
  });
  return {
    at,
    play(tx, written) {
      tx.append('experiment', {
        name,
        file: tx.putBlob(FILE, 'public'),
        arms: members.map((one) => ({ name: one.name, forecaster: one.entry.id, mode: 'both', repeats: 1 })),
        rounds: jobs.map(({ round }) => round),
        comparisons,
        gate: comparisons,
        written,
      });
      const sample = jobs
        .map(({ round }) => roundNamed(tx, round))
        .map(({ event, seq }) => ({ event, round: seq, context: null, forecasts: [] }));
      keepDesign(tx, { name, definition, sample, prompts: [] }, { file: { path: null, text: FILE } }, at);
      for (const job of jobs) for (const ask of [askModel, askAgent]) ask(tx, random, written, job);
    },
  };
}
