import { z } from 'zod';
import { entryId, instant, provenance } from '../model/common.ts';
import { shape } from '../shapes/index.ts';
import { trackRecord } from './challenges.ts';
import { calibrationRow, scoreRow } from './scores.ts';

export const RECENT = 20;

const inWords = {
  rankInWords: z.string().describe('As the leaderboard shows it: =1 is a shared first place'),
  verdictInWords: z.string().nullable(),
};

const question = z.object({
  event: z.string().describe("The event's key. A challenge's is `challenge:` and its id"),
  title: z.string(),
  isSimulated: z.boolean(),
});

const some = z.object({ total: z.int(), latest: z.array(question).describe(`At most ${RECENT}`) });

const result = question.extend({
  shape: shape.nullable().describe('Null for a market event'),
  provenance: z.enum([...provenance.options, 'none']),
  settledAt: instant.nullable().describe('Null while some of its markets are open'),
  loss: z.number().describe('Brier, or for a number the scaled CRPS or WIS. Lower is better'),
  brierVsMarket: z.number().nullable().describe('Below 0 is better than the market'),
});

export const scorecard = z.object({
  id: entryId,
  name: z.string(),
  markets: z
    .array(scoreRow.extend({ ...inWords, calibration: calibrationRow.shape.points }))
    .describe('Your rows of the leaderboard, one for each provenance'),
  challenges: z.array(trackRecord.extend(inWords)).describe('Your track record for each shape'),
  results: z.array(result).describe(`The latest ${RECENT}`),
  open: some.describe('Answered in time, and not yet settled'),
  late: some.describe('Those to which you sent a late answer'),
  missed: some.describe(
    "Challenges and arenas' events that closed after you joined, and settled with no answer from you",
  ),
});
export type Scorecard = z.infer<typeof scorecard>;
