import type { ReactElement } from 'react';
import type { ImportNote } from '../../../../shared/contract/imports.ts';
import { formatCount } from '../../../../shared/model/format.ts';
import { Notice } from '../../../components/Notice.tsx';

function placeOf({ row, column }: ImportNote): string {
  const parts = [row !== null && `Row ${row}`, column !== null && `“${column}”`].filter(Boolean);
  return parts.length === 0 ? '' : `${parts.join(', ')}: `;
}

export function ImportNotes({
  tone,
  title,
  notes,
  count,
}: {
  tone: 'bad' | 'warn';
  title: string;
  notes: ImportNote[];
  count: number;
}): ReactElement | null {
  if (count === 0) return null;
  return (
    <Notice tone={tone}>
      <h3>{title}</h3>
      <ul className="plain-list small" style={{ maxHeight: 112, overflow: 'auto' }} tabIndex={0}>
        {notes.map((note, index) => (
          <li key={`${index} ${note.message}`}>
            {placeOf(note)}
            {note.message}
          </li>
        ))}
        {count > notes.length && <li>And {formatCount(count - notes.length)} more.</li>}
      </ul>
    </Notice>
  );
}
