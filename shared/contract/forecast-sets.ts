import { z } from 'zod';
import { revealing, safe } from './route.ts';

const forecastSetChoice = z.object({
  round: z.iso.date().describe("The question set's due date"),
  variant: z.int().describe('One way of forecasting: a version of a forecaster, a prompt and what it was shown'),
  forecaster: z.string(),
  label: z.string(),
  answered: z.int(),
  questions: z.int().describe('In the set, counting each resolution date'),
});
export type ForecastSetChoice = z.infer<typeof forecastSetChoice>;

const name = z.string().trim().min(1);

const forecastSetRequest = z.object({
  round: z.iso.date(),
  variant: z.int(),
  organization: name.describe('Who submits the set'),
  modelOrganization: name.describe('Who made the model'),
});
export type ForecastSetRequest = z.infer<typeof forecastSetRequest>;

/** Spelled as ForecastBench spells it. */
const forecastSet = z.object({
  organization: z.string(),
  model: z.string(),
  model_organization: z.string(),
  question_set: z.string(),
  forecasts: z.array(
    z.object({
      id: z.string(),
      source: z.string(),
      forecast: z.number(),
      resolution_date: z.string().nullable().describe('Null for a market question'),
      reasoning: z.string().nullable(),
    }),
  ),
});
export type ForecastSet = z.infer<typeof forecastSet>;

export const forecastSets = {
  /** Who has answered which of the imported ForecastBench rounds, newest round first. */
  list: safe.output(z.array(forecastSetChoice)),
  /** A question with no answer is left out, and never filled in. Saving it is the user's choice to see it. */
  build: revealing.input(forecastSetRequest).output(forecastSet),
};
