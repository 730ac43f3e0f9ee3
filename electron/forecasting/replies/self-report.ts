import { z } from 'zod';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { shorten } from '../../../shared/model/shorten.ts';
import { parsed } from '../../platform/reading/json.ts';

/** What an outside agent says that it read, did and spent. Nothing vouches for it. */
export interface SelfReport {
  sources: { url?: string; title?: string }[];
  steps: { tool: string; input: unknown; output?: unknown }[];
  costUsd?: number;
}

const MOST_ITEMS = 200;

function words(most: number): z.ZodType<string | undefined> {
  return z
    .string()
    .transform((text) => shorten(text.trim(), most) || undefined)
    .optional()
    .catch(undefined);
}

/** What does not fit is passed over, as it is no reason to lose the forecast. */
function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(z.unknown())
    .transform((all) => all.slice(0, MOST_ITEMS).flatMap((one) => item.safeParse(one).data ?? []))
    .catch([]);
}

const source = z.union([
  z
    .url()
    .max(2000)
    .transform((url) => ({ url: url.toWellFormed() })),
  z.object({ url: words(2000), title: words(300) }).refine(({ url, title }) => url ?? title),
]);

const step = z.union([
  z.string().transform((input) => ({ tool: 'note', input })),
  z
    .looseObject({ tool: words(60), input: z.unknown().optional(), output: z.unknown().optional() })
    .transform(({ tool = 'note', input, output, ...rest }) => ({ tool, input: input ?? rest, output })),
]);

const usd = z.number().nonnegative().optional().catch(undefined);
const report = z.object({ sources: listOf(source), steps: listOf(step), costUsd: usd, cost_usd: usd, cost: usd });

/** From the JSON of one answer, or of one for each market. */
export function selfReportIn(answers: string[]): SelfReport {
  const reports = answers.flatMap((answer) => parsed(report, answer) ?? []);
  const costs = reports.flatMap((one) => one.costUsd ?? one.cost_usd ?? one.cost ?? []);
  const sources = new Map(reports.flatMap((one) => one.sources).map((one) => [JSON.stringify(one), one]));
  return {
    sources: [...sources.values()],
    steps: reports.flatMap((one) => one.steps),
    costUsd: costs.length > 0 ? sumOf(costs) : undefined,
  };
}
