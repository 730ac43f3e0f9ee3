import { z } from 'zod';
import type { PastImport } from '../../../shared/contract/past-imports.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { readEntry, readHead } from '../../ledger/entries.ts';
import { type HeldImport, readImports } from '../../ledger/queries/imports.ts';
import { originOf } from '../../ledger/queries/origins.ts';
import { readSetting, type Setting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';

/** It is no part of the ledger, whose entries travel. */
export function fileNameOf(importId: string): Setting<string | null> {
  return { name: `importedFile ${importId}`, schema: z.string().nullable(), initial: null };
}

export interface OwnImport extends HeldImport {
  number: number;
  /** The seq of the last entry that it added. */
  last: number;
}

/** An import writes its record and then its entries in one transaction, and none of them has a stamp. */
const NEXT_OTHER = `SELECT seq FROM entries WHERE seq > ? AND (recorded_at != ? OR instr(body, '"written":{')
  OR kind NOT IN ('question', 'amendment', 'round', 'context', 'forecaster', 'forecast', 'resolution', 'check'))
  ORDER BY seq LIMIT 1`;

export function readOwnImports(db: Reader): OwnImport[] {
  const own = readImports(db).filter(({ seq }) => !originOf(db, seq));
  return own.map((one, index) => {
    const [after = readHead(db).size + 1] = db.column(NEXT_OTHER, one.seq, one.recordedAt);
    return { ...one, number: index + 1, last: after - 1 };
  });
}

export function viewImport(db: Reader, { id, seq, last, number, body, recordedAt, withdrawal }: OwnImport): PastImport {
  const sql = 'SELECT kind, count(*) AS count FROM entries WHERE seq > ? AND seq <= ? GROUP BY kind';
  const counts = new Map(db.all<{ kind: string; count: number }>(sql, seq, last).map((one) => [one.kind, one.count]));
  const decision = withdrawal === null ? null : readEntry(db, withdrawal, 'decision').body;
  return {
    number,
    file: readSetting(db, fileNameOf(id)),
    sha256: body.sha256,
    format: body.format,
    dataset: body.dataset ?? null,
    importedAt: toInstant(recordedAt),
    events: counts.get('question') ?? 0,
    forecasts: counts.get('forecast') ?? 0,
    resolutions: counts.get('resolution') ?? 0,
    withdrawn: decision && { at: decision.written.at, reason: decision.reason },
  };
}

export function listImports({ ledger }: Dependencies): PastImport[] {
  return ledger.read((db) => readOwnImports(db).map((one) => viewImport(db, one)));
}
