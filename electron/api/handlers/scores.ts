import { readFilterChoices } from '../../scoring/table/choices.ts';
import { procedure } from '../procedure.ts';

const api = procedure.scores;

export const scores = {
  choices: api.choices.handler(({ context }) => context.deps.ledger.read(readFilterChoices)),
  leaderboard: api.leaderboard.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'leaderboard', input, { signal }),
  ),
  first: api.first.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'firstScores', input, { signal }),
  ),
};
