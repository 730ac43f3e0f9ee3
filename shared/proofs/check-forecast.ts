import { UserError } from '../model/errors.ts';
import { CHALLENGE_NAMESPACE, isSimulated, makeEventKey } from '../model/event-key.ts';
import { formatUtc, MINUTE, toMillis } from '../model/time.ts';
import { checkpointInWords, type PublishedLedger } from './check-ledger.ts';
import { type Finding, Mismatch } from './finding.ts';
import {
  type ForecastProof,
  type PageProofs,
  type PlacedEntry,
  placeOf,
  printable,
  printableLines,
  type Row,
  rowsOf,
  type StoredForecast,
  type StoredTerms,
  timeOf,
} from './shown.ts';
import { fromHex, idOf, leafOf, sha256, toHex } from './web-crypto.ts';

/** An act may wait this long for the write lock. */
const LONGEST_WAIT = 10 * MINUTE;

/** What the page says of a forecast, read from the page itself. */
export interface Shown {
  name: string;
  time: string;
  place: string;
  leaf: string;
  rows: Row[];
  rationale: string | null;
}

/** An event's page, with the bodies that it carries by the ids that their bytes give. */
export interface OpenedPage {
  /** As its heading shows it. */
  title: string;
  version: PlacedEntry | undefined;
  bodies: Map<string, unknown>;
}

export async function openPage({ entries, version }: PageProofs, title: string): Promise<OpenedPage> {
  const all = version ? [...entries, version.entry] : entries;
  const pairs = all.map(async (entry): Promise<[string, unknown]> => [await idOf(entry), JSON.parse(entry[1])]);
  return { title, version, bodies: new Map(await Promise.all(pairs)) };
}

function expectShown(what: string, shown: string, recorded: string): void {
  if (shown !== printable(recorded))
    throw new Mismatch(`The page gives ${what} as “${shown}”, but its entry has “${printable(recorded)}”.`);
}

/** Returns its id and its leaf. */
async function locate({ tree }: PublishedLedger, { seq, recordedAt, entry }: PlacedEntry): Promise<[string, string]> {
  const id = await idOf(entry);
  const leaf = await leafOf(seq, recordedAt, id);
  if ((await tree.leafAt(seq)) !== leaf) throw new Mismatch(`The signed ledger has something else as entry ${seq}.`);
  return [id, leaf];
}

function checkRows(shown: Row[], recorded: Row[]): void {
  for (let at = 0; at < Math.max(shown.length, recorded.length); at++) {
    const [onPage, inEntry]: [Row, Row] = [shown[at] ?? ['nothing', ''], recorded[at] ?? ['nothing', '']];
    if (onPage[0] !== printable(inEntry[0]) || onPage[1] !== inEntry[1])
      throw new Mismatch(
        `The page shows “${onPage.join(' ').trim()}” where its entry has “${printable(inEntry.join(' ')).trim()}”.`,
      );
  }
}

async function checkRationale(
  shown: string,
  hash: string | undefined,
  proof: ForecastProof['rationale'],
): Promise<void> {
  const [salt, text] = [fromHex(proof?.salt ?? ''), proof?.text ?? shown];
  if (printableLines(text) !== shown || toHex(await sha256(salt.length, salt, text)) !== hash)
    throw new Mismatch('The rationale on the page is not the one that was recorded.');
}

interface OpenedForecast {
  leaf: string;
  forecast: StoredForecast;
  /** Of its forecaster, if the page has that entry. */
  name: string | undefined;
  /** The version of the event that it answered, and the page's. */
  terms: StoredTerms;
  head: StoredTerms;
}

/** Finds a forecast in the signed ledger, and holds the page's heading to the event that it answered. */
export async function openForecast(
  ledger: PublishedLedger,
  { title, version, bodies }: OpenedPage,
  proof: ForecastProof,
): Promise<OpenedForecast> {
  const [, leaf] = await locate(ledger, proof);
  if (!['forecast', 'submission'].includes(proof.entry[0])) throw new Mismatch('Its entry is no forecast.');
  const forecast = JSON.parse(proof.entry[1]) as StoredForecast;
  const first = forecast.round ?? forecast.challenge ?? '';
  const id = (bodies.get(first) as { question?: string } | undefined)?.question ?? first;
  const terms = bodies.get(id) as StoredTerms | undefined;
  if (!version || !terms)
    throw new UserError('The page lacks its event’s entries, as when they hold a server’s address.');
  const [headId] = await locate(ledger, version);
  const head = bodies.get(headId) as StoredTerms;
  expectShown('the event', title, head.title);
  const keyOf = ({ event }: StoredTerms, own: string): string => event ?? makeEventKey(CHALLENGE_NAMESPACE, own);
  if (keyOf(terms, id) !== keyOf(head, headId))
    throw new Mismatch(`This is a forecast of another event: “${printable(terms.title)}”.`);
  return { leaf, forecast, name: (bodies.get(forecast.forecaster) as { name: string } | undefined)?.name, terms, head };
}

/** Why the ledger cannot vouch for the forecast's own time or author, as a label and a reason. */
function caveatOf({ written }: StoredForecast, { recordedAt }: PlacedEntry, signer: string): [string, string] | null {
  const since = `This ledger has held it only since ${formatUtc(recordedAt)}.`;
  if (!written) return ['imported from a file', `Only the file says who made it, and when. ${since}`];
  if (written.author !== signer)
    return [
      'merged from another workspace',
      `It names the key ${written.author.slice(0, 16)}…, whose signature only the bundle can show. ${since}`,
    ];
  return toMillis(recordedAt) - toMillis(written.at) > LONGEST_WAIT ? ['recorded later than it says', since] : null;
}

/** From the page to the entry's bytes, from those to its leaf, and from the leaf to the signed root. */
export async function checkForecast(
  ledger: PublishedLedger,
  page: OpenedPage,
  shown: Shown,
  proof: ForecastProof | undefined,
): Promise<Finding> {
  if (!proof) throw new UserError('The page lacks this forecast’s entry, as when it holds a text that is not public.');
  const { leaf, forecast, name, terms, head } = await openForecast(ledger, page, proof);
  checkRows(shown.rows, rowsOf(forecast, terms));
  expectShown('the time', shown.time, timeOf(forecast));
  expectShown('its place', shown.place, placeOf(proof));
  expectShown('the commitment', shown.leaf, leaf);
  if (shown.rationale !== null) await checkRationale(shown.rationale, forecast.rationale, proof.rationale);
  if (name) expectShown('the forecaster', shown.name, name);
  const caveats = [
    isSimulated(terms.event ?? '')
      ? ['simulated', 'Its event is made up.']
      : caveatOf(forecast, proof, ledger.signed.signer),
    name ? null : ['name not checked', 'The page lacks the forecaster’s entry, as when it holds a server’s address.'],
  ].filter((caveat) => caveat !== null);
  const parts = [name && 'name', 'time', shown.rationale !== null && 'rationale', 'event'].filter(Boolean);
  return {
    state: caveats.length > 0 ? 'partly' : 'checked',
    label: ['In the signed ledger', ...caveats.map(([label]) => label)].join('; '),
    reason: [
      `The ${parts.join(', ')} and numbers match its entry and its commitment, under the checkpoint of ${checkpointInWords(ledger.signed)}.`,
      ...(terms === head ? [] : [`It answered another version of this event, titled “${printable(terms.title)}”.`]),
      ...caveats.map(([, reason]) => reason),
    ].join(' '),
  };
}

export async function checkCommitment({ signed, tree }: PublishedLedger, seq: number, leaf: string): Promise<Finding> {
  if ((await tree.leafAt(seq)) !== leaf) throw new Mismatch(`The signed ledger has something else as entry ${seq}.`);
  return {
    state: 'partly',
    label: 'Commitment in the signed ledger; the rest is checked once it opens',
    reason: `It is entry ${seq} under the checkpoint of ${checkpointInWords(signed)}. Who gave it, and when, cannot be checked until it opens.`,
  };
}
