import { closeSync, openSync, writeSync } from 'node:fs';
import { playSeason, SIZES } from '../../electron/questions/demo/season.ts';
import { toInstant } from '../../shared/model/time.ts';

/** The paper-sized simulation as a forecast table: a row for each forecaster, market and round. A seed names its events. */
export function writeTable(path: string, seed: number) {
  const file = openSync(path, 'w');
  writeSync(file, 'event,market,category,forecaster,probability,market_probability,forecast_time,close_time,outcome\n');
  for (const { id, labels, category, close, rounds, outcomes } of playSeason(SIZES.paper, seed, Date.now())) {
    const rows = rounds.flatMap(({ time, cents, forecasts }) => {
      const times = `${toInstant(time)},${toInstant(close)}`;
      return forecasts.flatMap(({ member, probabilities }) =>
        labels.map(
          (label, slot) =>
            `${id}-${seed},${label},${category},${member.name},${probabilities[slot]},${cents[slot]! / 100},${times},${Number(outcomes![slot])}\n`,
        ),
      );
    });
    writeSync(file, rows.join(''));
  }
  closeSync(file);
}
