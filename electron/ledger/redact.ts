import type { Body, Entry, Kind } from '../../shared/model/entry.ts';
import type { Resolver } from '../../shared/model/resolver.ts';
import type { Reader } from './sql.ts';
import { callerTest, isOwner, OWNER_KNOWS } from './teammates.ts';

function withoutPlace<Source extends Resolver['source']>(source: Source): Source {
  if ('file' in source) return { ...source, file: '(kept by the owner)' };
  return 'url' in source ? { ...source, url: 'its service' } : source;
}

function withoutPlaces({ resolver }: { resolver?: Resolver }): { resolver?: Resolver } {
  if (!resolver) return {};
  return {
    resolver: { ...resolver, source: withoutPlace(resolver.source), fallbacks: resolver.fallbacks.map(withoutPlace) },
  };
}

function isByAnotherPerson(db: Reader, forecaster: string): boolean {
  const sql = `SELECT name, signer = (SELECT author FROM head) AS isLocal
    FROM entries JOIN forecasters USING (seq) WHERE id = ? AND type = 'person'`;
  const person = db.get<{ name: string; isLocal: number }>(sql, forecaster);
  return person !== undefined && !(person.isLocal && callerTest(db)(person.name));
}

const NO_NOTES = {
  rationale: undefined,
  baseRate: undefined,
  assumptions: undefined,
  sources: undefined,
  cites: undefined,
};

const CHANGES: { [K in Kind]?: (body: Body<K>, db: Reader) => Partial<Body<K>> } = {
  question: withoutPlaces,
  amendment: withoutPlaces,
  forecast: ({ forecaster, revises }, db) =>
    isByAnotherPerson(db, forecaster) ? { ...NO_NOTES, revises: revises && { id: revises.id } } : {},
  attempt: ({ error }) => ({ error: error && `The call failed. ${OWNER_KNOWS}` }),
  context: ({ search }) => ({
    search: search && {
      ...search,
      backEnds: search.backEnds.map((one) => ({ ...one, error: one.error && OWNER_KNOWS })),
      warnings: undefined,
    },
  }),
  resolution: ({ by, reason, passedOver }) => ({
    reason: by === 'rule' ? reason && `No source gave a value. ${OWNER_KNOWS}` : reason,
    passedOver: passedOver?.map(({ source }) => ({ source, problem: `It gave no value. ${OWNER_KNOWS}` })),
  }),
};

/** An entry as the caller may read it. Only an owner gets other people's notes, files' paths, addresses and errors. */
export function redacted<K extends Kind>(db: Reader, entry: Entry<K>): Entry<K> {
  const changes = isOwner(db) ? undefined : CHANGES[entry.kind]?.(entry.body, db);
  return changes ? { ...entry, body: { ...entry.body, ...changes } } : entry;
}
