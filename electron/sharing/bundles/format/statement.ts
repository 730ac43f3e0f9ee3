import { scoreSettings } from '../../../../shared/contract/scores.ts';
import type { SignedRoot } from '../../../../shared/model/checkpoint.ts';
import {
  type LedgerStatement,
  type RowKey,
  STATEMENT_FORMAT,
  type Stated,
  type StatedRow,
  type Statement,
  statedIn,
} from '../../../../shared/model/statement.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import type { Ledger } from '../../../ledger/ledger.ts';
import { readImports } from '../../../ledger/queries/imports.ts';
import { ownNow, positionReader } from '../../../ledger/queries/statements.ts';
import { readVariants } from '../../../ledger/queries/variants.ts';
import { checkSignature } from '../../../ledger/signing.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { type Counted, countRows, rowKeyOf, rowName } from '../../../scoring/table/counts.ts';
import { homesIn } from '../../../scoring/table/home.ts';
import { select } from '../../../scoring/table/select.ts';
import { familiesOf, triesOf } from '../../../scoring/verdicts/family.ts';
import { judgeOf } from '../../../scoring/verdicts/judge.ts';
import { alternativesTo } from '../../../scoring/verdicts/outcomes.ts';
import { judgedPart } from '../../../scoring/verdicts/own-questions.ts';
import { samplesOf } from '../../../scoring/verdicts/sample.ts';

type Counts = Pick<StatedRow, 'resolved' | 'open'>;
type Judged = Omit<StatedRow, keyof Counts>;

const [RESOLVED, OPEN] = [1, 2];

/** Each range runs on until a resolved forecast stands in the way, so there are few. */
function openRanges(marks: Map<number, number>): LedgerStatement['open'] {
  const ranges: LedgerStatement['open'] = [];
  let range: [number, number] | undefined;
  for (const position of Int32Array.from(marks.keys()).sort()) {
    if (marks.get(position) === RESOLVED) range = undefined;
    else if (range) range[1] = position;
    else ranges.push((range = [position, position]));
  }
  return ranges;
}

/** The signer's rows of one leaderboard, by the usual rules. */
function judgeRows(db: Reader, signer: string, shape: string, study: string | undefined): Judged[] {
  const filter = { shape: shape === 'markets' ? undefined : shape, study };
  const selection = judgedPart(select(db, scoreSettings.parse({ withLeaks: true, filter })));
  const [judge, sampleOf, familyOf] = [
    judgeOf(db, selection),
    samplesOf(db, selection, readImports(db)),
    familiesOf(db, shape),
  ];
  const { overdue } = alternativesTo(db, selection);
  return selection.rows.flatMap((row) => {
    const { variant, identity } = row;
    if (!variant || identity.signer !== signer || identity.provenance === 'none') return [];
    const { verdict, test, evidence } = judge(row, null);
    return {
      ...rowKeyOf(variant, shape, identity.provenance, identity.mayHaveKnown),
      overdue: overdue([row]).selection.rows.find((one) => one.identity.row === identity.row)?.forecasts.length ?? 0,
      tries: test.tries,
      armTries: identity.arm ? triesOf(familyOf, row, row, selection.homeOf) : 0,
      ...sampleOf(row),
      isBetter: verdict === 'better',
      withdrawn: evidence.withdrawn,
    };
  });
}

/** What a ledger says of its author's own rows. It is the same whatever part of the ledger goes with it. */
export function statementOf(db: Reader, { signer, size, root }: SignedRoot): LedgerStatement {
  const [positionOf, marks] = [positionReader(db), new Map<number, number>()];
  const counted = countRows(
    db,
    readVariants(db).filter(({ isMerged }) => !isMerged),
    (): Counts => ({ resolved: 0, open: 0 }),
    ({ counts }, seq, isResolved) => {
      marks.set(positionOf(seq), isResolved ? RESOLVED : OPEN);
      counts[isResolved ? 'resolved' : 'open'] += 1;
    },
  );
  const hasDerived = db.get("SELECT 1 FROM entries WHERE kind = 'derivation'") !== undefined;
  const boards = [
    ...counted.map(({ key }) => ({ shape: key.shape, study: key.arm?.study })),
    ...(hasDerived
      ? db.column<string>('SELECT DISTINCT shape FROM events').map((shape) => ({ shape, study: undefined }))
      : []),
  ];
  const judged = [...new Map(boards.map((one) => [JSON.stringify(one), one])).values()].flatMap(({ shape, study }) =>
    judgeRows(db, signer, shape, study),
  );
  const rows = new Map<string, StatedRow>(judged.map((row) => [rowName(row), { ...row, resolved: 0, open: 0 }]));
  // A row that is late, or has nothing to score beside its twin, is on no leaderboard.
  const unjudged = (key: RowKey): Judged => {
    const twin = rows.get(rowName({ ...key, mayHaveKnown: !key.mayHaveKnown }));
    return {
      ...key,
      overdue: 0,
      tries: twin?.tries ?? 1,
      armTries: twin?.armTries ?? 0,
      isFixed: false,
      isPicked: false,
      isSliced: false,
      isBetter: false,
    };
  };
  const withCounts = ({ variant, key, counts }: Counted<Counts>): StatedRow => ({
    ...(rows.get(rowName(key)) ?? unjudged(key)),
    ...counts,
    // A workspace that was restored with the same key may itself hold only a part.
    resolved: counts.resolved + (homesIn(db).of(variant, key).leftOut ?? 0),
  });
  for (const row of counted) rows.set(rowName(row.key), withCounts(row));
  return {
    format: STATEMENT_FORMAT,
    ledger: { signer, size, root },
    now: toInstant(ownNow(db)),
    open: openRanges(marks),
    rows: [...rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row),
  };
}

/** What it says, or null unless the signer that it names has signed it. */
export function checkedStatement(statement: Statement): Stated | null {
  const stated = statedIn(statement);
  return stated && checkSignature(stated.ledger.signer, Buffer.from(statement.text), statement.signature)
    ? stated
    : null;
}

/** The copy of a part of a ledger is judged as one that merged it would be. That of the whole needs no statement. */
export async function holdTo(copy: Ledger, statement: Statement): Promise<void> {
  await copy.write((tx) => tx.append('statement', statement));
}
