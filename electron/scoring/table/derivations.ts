import type { DerivationMethod } from '../../../shared/model/derivation.ts';
import { required } from '../../../shared/model/errors.ts';
import { formatPercent } from '../../../shared/model/format.ts';
import { readEntry, readHead } from '../../ledger/entries.ts';
import { labelOf, type VariantRow } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';

/** A derived forecaster that has not been withdrawn. */
export interface Derivation {
  id: string;
  name: string;
  method: DerivationMethod;
  marketWeight: number | null;
  members: VariantRow[];
  definedAt: number;
  description: string;
  /** Stands where a row has its variant, so that nothing takes it for the market. */
  variant: VariantRow;
}

function describe(method: DerivationMethod, members: string[], marketWeight: number | null): string {
  const names = new Intl.ListFormat('en').format(members);
  const share = marketWeight === null ? 'fitted on earlier events' : `of ${formatPercent(marketWeight)}`;
  return {
    mean: `The mean of ${names}`,
    median: `The median of ${names}`,
    'log-odds': `The mean in log-odds of ${names}`,
    platt: `${names}, recalibrated by Platt's method on earlier events`,
    isotonic: `${names}, recalibrated by an isotonic fit on earlier events`,
    blend: `${names}, blended with the market at a share ${share}`,
  }[method];
}

export const NO_SETTINGS = { prompt: null, promptId: null, promptName: null, promptVersion: null, mode: null };

export function readDerivations(db: Reader, variants: VariantRow[]): Derivation[] {
  const entries = db
    .all<{ seq: number }>("SELECT seq FROM entries WHERE kind = 'derivation' ORDER BY seq")
    .map(({ seq }) => readEntry(db, seq, 'derivation'));
  const { author } = readHead(db);
  // A merged withdrawal counts only for its own signer's definitions.
  const withdrawals = new Set(
    entries.flatMap(({ body }) => (body.type === 'withdrawal' ? body.written.author + body.definition : [])),
  );
  return entries.flatMap(({ id, seq, body, recordedAt }) => {
    if (body.type === 'withdrawal' || withdrawals.has(author + id) || withdrawals.has(body.written.author + id))
      return [];
    const { name, method, marketWeight = null } = body;
    const members = body.members.map(({ forecaster, prompt = null, mode = null, signer = body.written.author }) => {
      const alike = variants.filter(
        (one) => !one.arm && one.forecasterId === forecaster && one.promptId === prompt && one.mode === mode,
      );
      // Forecasts that two workspaces imported from one file are held once, under whichever came first.
      return required(alike.find((one) => one.signer === signer) ?? alike[0], `member of ${name}`);
    });
    const labels = members.map((member) => labelOf(member, variants));
    const own = {
      seq,
      forecaster: seq,
      forecasterId: id,
      name,
      signer: body.written.author,
      isMerged: body.written.author !== author,
      version: 1,
    };
    return {
      id,
      name,
      method,
      marketWeight,
      members,
      definedAt: recordedAt,
      description: describe(method, labels, marketWeight),
      variant: { ...required(members[0], 'member'), ...NO_SETTINGS, ...own, provider: null, cutoff: null },
    };
  });
}
