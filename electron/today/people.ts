import { isSamePerson } from '../../shared/model/forecaster.ts';
import type { Reader } from '../ledger/sql.ts';
import { callerTest } from '../ledger/teammates.ts';

const USUAL_NAME = 'Me';

/** Someone who forecasts in this workspace. */
export interface Person {
  name: string;
  variants: number[];
}

/** Those whose queue the caller may read. The newest leads. */
export function readPeople(db: Reader): Person[] {
  const rows = db.all<{ name: string; seq: number }>(
    `SELECT name, v.seq FROM variants v JOIN forecasters f ON f.seq = v.forecaster
     WHERE type = 'person' AND study IS NULL AND v.signer = (SELECT author FROM head) ORDER BY v.seq DESC`,
  );
  const people: Person[] = [];
  for (const { name, seq } of rows) {
    const known = people.find((one) => isSamePerson(one.name, name));
    if (known) known.variants.push(seq);
    else people.push({ name, variants: [seq] });
  }
  const isCaller = callerTest(db);
  return people.filter(({ name }) => isCaller(name));
}

export function personNamed(db: Reader, asked: string | undefined): Person {
  // A window may remember a name that has since become a teammate's.
  const name = db.teammate?.name ?? (asked !== undefined && callerTest(db)(asked) ? asked : undefined);
  const people = readPeople(db);
  const found = people.find((one) => isSamePerson(one.name, name ?? USUAL_NAME));
  return found ?? (name === undefined ? people[0] : undefined) ?? { name: name ?? USUAL_NAME, variants: [] };
}
