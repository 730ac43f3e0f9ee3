import { closeSync, openSync, writeSync } from 'node:fs';
import { playSeason, SIZES } from '../../electron/demo/season.ts';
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
            `${id}-${seed},${label},${category},${member.name},${probabilities[slot]},${cents[slot]! / 100},${times},${Number(outcomes[slot])}\n`,
        ),
      );
    });
    writeSync(file, rows.join(''));
  }
  closeSync(file);
}

/** The same forecasts with a column for each forecaster. Returns their names. */
export function writeWideTable(path: string, seed: number) {
  const season = () => playSeason(SIZES.paper, seed, Date.now());
  const names = new Set<string>();
  for (const { rounds } of season())
    for (const { member } of rounds.flatMap(({ forecasts }) => forecasts)) names.add(member.name);
  const file = openSync(path, 'w');
  writeSync(file, `event,market,category,market_probability,forecast_time,close_time,outcome,${[...names].join()}\n`);
  for (const { id, labels, category, close, rounds, outcomes } of season()) {
    const rows = rounds.flatMap(({ time, cents, forecasts }) => {
      const answers = [...names].map((name) => forecasts.find(({ member }) => member.name === name)?.probabilities);
      return labels.map((label, slot) => {
        const known = [cents[slot]! / 100, toInstant(time), toInstant(close), Number(outcomes[slot])];
        return `${[`${id}-${seed}`, label, category, ...known, ...answers.map((own) => own?.[slot])].join()}\n`;
      });
    });
    writeSync(file, rows.join(''));
  }
  closeSync(file);
  return [...names];
}
