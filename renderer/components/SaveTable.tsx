import { Sheet } from 'lucide-react';
import type { ReactElement } from 'react';
import { type DataTable, formatTable, type TableFormat } from '../../shared/presentation/tables.ts';
import { useWorkspace } from '../state/api.ts';
import { saveFile } from '../state/host.ts';
import { ActionMenu } from './Menus.tsx';

const FILES: [format: TableFormat, name: string, extension: string, type: string][] = [
  ['csv', 'CSV', 'csv', 'text/csv'],
  ['markdown', 'Markdown', 'md', 'text/markdown'],
  ['latex', 'LaTeX', 'tex', 'application/x-tex'],
];

export function SaveTable({ table }: { table: DataTable }): ReactElement {
  const title = useWorkspace()?.simulated ? `Simulated: ${table.title}` : table.title;
  return (
    <ActionMenu
      label="Save table"
      icon={Sheet}
      actions={FILES.map(([format, name, extension, type]) => [
        `Save as ${name}`,
        () =>
          saveFile(
            `${title.slice(0, 80)}.${extension}`,
            new Blob([formatTable({ ...table, title }, format)], { type }),
          ),
      ])}
    />
  );
}
