import type { Forecast } from '../../../../shared/model/forecast.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { draft, findSeq, readEntry } from '../../../ledger/entries.ts';
import { slotsById } from '../../../ledger/queries/events.ts';
import type { RoundRow } from '../../../ledger/queries/rounds.ts';
import { findVariant } from '../../../ledger/queries/variants.ts';
import { unpackVector, valueAt } from '../../../ledger/vectors.ts';
import { quoted } from '../notes.ts';
import { isSameNumber, nameMarket, nameTime, type StagedForecast, type StagedRound } from '../staged.ts';
import type { Plan } from './plan.ts';
import type { Joined } from './terms.ts';

interface HeldForecast {
  seq: number;
  event: number;
  probabilities: Buffer;
}

function planForecaster(plan: Plan, name: string): { id: string; variant: number | undefined } {
  const known = plan.forecasters.get(name);
  if (known) return known;
  const { id, body } = draft('forecaster', { name, type: 'imported' });
  const seq = findSeq(plan.db, id);
  plan.counts.forecasters.total += 1;
  if (seq === undefined) {
    plan.add('forecaster', body);
    plan.counts.forecasters.added += 1;
  }
  const variant = seq === undefined ? undefined : findVariant(plan.db, { forecaster: seq, prompt: null, mode: null });
  plan.forecasters.set(name, { id, variant });
  return { id, variant };
}

function latestForecast(
  { db }: Plan,
  round: RoundRow | undefined,
  variant: number | undefined,
): HeldForecast | undefined {
  if (!round || variant === undefined) return undefined;
  const sql =
    'SELECT seq, event, probabilities FROM forecasts WHERE event = +? AND round = +? AND variant = +? ORDER BY seq DESC LIMIT 1';
  return db.get<HeldForecast>(sql, round.event, round.seq, variant);
}

/** Whether the file has an answer that the ledger lacks. `clash` hears of those that differ. */
function addsAnswers(
  plan: Plan,
  event: Joined,
  forecast: StagedForecast,
  held: HeldForecast | undefined,
  clash: (label: string) => void,
): boolean {
  const earlier = held && unpackVector(held.probabilities);
  let adds = false;
  for (const { staged, slot } of event.markets) {
    const stated = forecast.probabilities[staged.position];
    if (stated === undefined) continue;
    plan.counts.probabilities += 1;
    const known = earlier ? valueAt(earlier, slot) : null;
    if (known === null) adds = true;
    else if (!isSameNumber(known, stated)) clash(staged.label);
  }
  return adds;
}

function answersOf({ terms, markets }: Joined, { probabilities }: StagedForecast): Forecast['probabilities'] {
  const answers: Forecast['probabilities'] = terms.markets.map(() => null);
  for (const { staged, index } of markets) answers[index] = probabilities[staged.position] ?? answers[index] ?? null;
  return answers;
}

function rationaleOf(plan: Plan, { rationales }: StagedForecast): string | undefined {
  if (!rationales) return undefined;
  const parts = rationales.map(({ market, text }) => (rationales.length > 1 && market ? `${market}: ${text}` : text));
  return plan.addBlob(parts.join('\n\n'));
}

/** Only a forecaster's last forecast in a round counts, so one that answers more markets restates the earlier answers. */
function extend(plan: Plan, event: Joined, held: HeldForecast, body: Forecast): Forecast {
  const earlier = readEntry(plan.db, held.seq, 'forecast');
  const slots = slotsById(plan.db, held.event);
  const values = unpackVector(held.probabilities);
  return {
    ...body,
    probabilities: event.terms.markets.map(
      ({ id }, index) => valueAt(values, slots.get(id) ?? -1) ?? body.probabilities[index] ?? null,
    ),
    rationale: body.rationale ?? earlier.body.rationale,
    revises: { id: earlier.id, reason: 'A later file answers more markets' },
  };
}

export function planForecasts(
  plan: Plan,
  event: Joined,
  round: StagedRound,
  heldRound: RoundRow | undefined,
  entry: () => string,
): void {
  const statedAt = toInstant(round.statedAt ?? round.takenAt) ?? undefined;
  for (const [name, forecast] of round.forecasts) {
    const forecaster = planForecaster(plan, name);
    const held = latestForecast(plan, heldRound, forecaster.variant);
    const adds = addsAnswers(plan, event, forecast, held, (label) => {
      const market = nameMarket(event.staged.id, label);
      plan.notes.problems.add(
        `This workspace holds another probability from ${quoted(name)} for ${market} ${nameTime(round.takenAt)}.`,
        { row: forecast.row, option: 'dataset' },
      );
    });
    plan.counts.forecasts.total += 1;
    if (!adds) continue;
    const body = { forecaster: forecaster.id, round: entry(), statedAt, rationale: rationaleOf(plan, forecast) };
    const whole = (): Forecast => ({ ...body, probabilities: answersOf(event, forecast) });
    if (held) plan.add('forecast', extend(plan, event, held, whole()));
    else plan.addLater('forecast', whole);
    plan.counts.forecasts.added += 1;
  }
}
