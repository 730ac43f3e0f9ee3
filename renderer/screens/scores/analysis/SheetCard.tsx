import type { ReactElement } from 'react';
import type { Analysed } from '../../../../shared/contract/analysis.ts';
import { type Sheet, toTable } from '../../../../shared/presentation/analysis/sheet.ts';
import { RowName } from '../../../components/Forecaster.tsx';
import { Card } from '../../../components/Layout.tsx';
import { SaveTable } from '../../../components/SaveTable.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { showBehind } from '../BehindDialog.tsx';

/** A table of an analysis. Each line opens the forecasts behind it. */
export function SheetCard<Result extends Analysed>({
  result,
  sheetOf,
}: {
  result: Result;
  sheetOf: (result: Result) => Sheet;
}): ReactElement {
  const sheet = sheetOf(result);
  const name: Column<Sheet['rows'][number]> = {
    header: 'Forecaster',
    cell: ({ line }) => (
      <>
        <button type="button" className="link inherit">
          <RowName row={line.row} />
        </button>
        {line.marks.length > 0 && <span className="below under-name">{line.marks.join(' · ')}</span>}
      </>
    ),
  };
  return (
    <div className="sheet">
      <Card
        flush
        title={sheet.title}
        actions={<SaveTable table={toTable(sheet, result)} />}
        footer={sheet.notes.length > 0 && sheet.notes.map((note) => <p key={note}>{note}</p>)}
      >
        <Table
          label={sheet.title}
          columns={[name, ...sheet.columns]}
          rows={sheet.rows}
          onOpen={({ line }) => showBehind(line)}
          maxHeight={sheet.rows.length > 12 ? 480 : undefined}
        />
      </Card>
    </div>
  );
}
