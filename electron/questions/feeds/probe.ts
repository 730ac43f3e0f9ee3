import { DateTime } from 'luxon';
import type { Checked } from '../../../shared/contract/research.ts';
import { messageOf } from '../../../shared/model/errors.ts';
import type { OnlineFeed } from '../../../shared/model/resolver.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { baseUrlOf } from '../../platform/net/base-url.ts';
import { readFeed } from './index.ts';

const SERIES = { coinbase: 'BTC-USD', yahoo: '^GSPC', fred: 'UNRATE', bls: 'LNS14000000' };
const PERIODS_BACK = [1, 2, 3, 4, 5, 6];

/** Reads the latest finished value of a well-known series, as settlement would. It records nothing. */
export async function probeFeed(deps: Dependencies, kind: OnlineFeed['kind']): Promise<Checked> {
  const unit = kind === 'fred' || kind === 'bls' ? 'month' : 'day';
  const start = DateTime.fromMillis(deps.ledger.now(), { zone: 'utc' }).startOf(unit);
  const back = (count: number): string => start.minus({ [unit]: count }).toFormat('yyyy-MM-dd');
  const series = SERIES[kind];
  try {
    const call = { deps, from: back(PERIODS_BACK.length), to: back(1) };
    const page = await readFeed(call, { kind, series, url: baseUrlOf(deps, kind) });
    if ('gap' in page) return { ok: false, detail: page.problem };
    for (const period of PERIODS_BACK.map(back)) {
      const seen = page.observe(period);
      if ('value' in seen) return { ok: true, detail: `Read ${series} for ${period}: ${seen.value}.` };
    }
    return { ok: false, detail: `It answered, but with no recent value of ${series}.` };
  } catch (error) {
    return { ok: false, detail: messageOf(error) };
  }
}
