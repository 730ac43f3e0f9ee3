import { z } from 'zod';
import { instant, probability } from '../model/common.ts';
import { answer } from '../shapes/index.ts';
import { eventStatus } from './events.ts';
import { safe } from './route.ts';

export const questionKind = z.enum(['yes-no', 'number', 'date']);
export type QuestionKind = z.infer<typeof questionKind>;

const title = z.string().trim().min(1, 'A question needs a title').max(500, 'A title has at most 500 characters');
const details = z.string().trim().max(10_000).describe('What counts, where the title does not say');
const by = z.string().max(200).describe('As people write a date: 2027-03-15, Friday, 15 March, in 2 weeks');
const timeZone = z.string().max(100).optional().describe("The user's, such as Europe/Berlin. This machine's if absent");
const event = z.string().describe('Its id, or the start of one');

const newQuestion = z.object({
  title,
  by,
  timeZone,
  details: details.optional(),
  kind: questionKind.default('yes-no'),
  unit: z.string().trim().max(40).optional(),
  isPrivate: z.boolean().default(true),
  name: z.string().trim().min(1).max(80).default('Me').describe('Who makes the first forecast'),
  probability: probability.optional(),
  nonce: z
    .string()
    .regex(/^[0-9a-f]{32}$/)
    .optional()
    .describe('Random, and the same on a retry: one nonce gives one question'),
});
export type NewQuestion = z.infer<typeof newQuestion>;

const amendment = z.object({
  event,
  title: title.optional(),
  by: by.optional(),
  timeZone,
  details: details.optional(),
  isPrivate: z.boolean().optional(),
});
export type QuestionAmendment = z.infer<typeof amendment>;

const resolution = z.object({
  event,
  outcome: z.string().max(200).describe('yes, no or void; or a number or a date, as typed'),
  timeZone,
  reason: z.string().trim().max(2000).optional().describe('Needed to correct an outcome, and otherwise kept as a note'),
});
export type QuestionResolution = z.infer<typeof resolution>;

const ownQuestion = z.object({
  id: z.string().describe("Its event's key"),
  title: z.string(),
  kind: questionKind,
  by: instant,
  byInWords: z.string().describe("In the user's time zone"),
  status: eventStatus.describe('`closed`: its date has passed, and it waits to be resolved'),
  isPrivate: z.boolean(),
  isExported: z.boolean().describe('False while it is private, or if it had a wording only while it was'),
  outcome: z.string().nullable().describe('yes, no, void or the value'),
  forecast: z
    .object({ forecaster: z.string(), probability: probability.nullable(), answer: answer.nullable() })
    .nullable()
    .describe('The latest that a person made here in time'),
});
export type OwnQuestion = z.infer<typeof ownQuestion>;

const understood = z.object({
  title: z.string(),
  kind: questionKind.describe('As its first words suggest'),
  by: instant.nullable(),
  byInWords: z.string().nullable(),
  byProblem: z.string().nullable().describe('Why what looks like its date cannot be taken'),
  probability: probability.nullable(),
  probabilityProblem: z.string().nullable(),
});
export type Understood = z.infer<typeof understood>;

/** The questions that the user writes and resolves. They are forecast as any event is. */
export const questions = {
  /** Takes a typed line apart, and records nothing. */
  understand: safe
    .openTo('forecaster')
    .input(z.object({ line: z.string().max(2000), timeZone }))
    .output(understood),
  add: safe.openTo('forecaster').input(newQuestion).output(ownQuestion),
  amend: safe.openTo('forecaster').input(amendment).output(ownQuestion),
  resolve: safe.input(resolution).output(ownQuestion),
  /** Those that wait to be resolved first, then by date. */
  list: safe
    .openTo('forecaster')
    .input(z.object({ status: eventStatus.optional(), timeZone }))
    .output(z.array(ownQuestion)),
};
