import { type ReactElement, useState } from 'react';
import type { Analysed } from '../../../../shared/contract/analysis.ts';
import { type Line, type Measure, type Sheet, toTable } from '../../../../shared/presentation/analysis/sheet.ts';
import { cellText } from '../../../../shared/presentation/tables.ts';
import { Explain } from '../../../components/Explain.tsx';
import { Card } from '../../../components/Layout.tsx';
import { SaveTable } from '../../../components/SaveTable.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { BehindDialog } from '../BehindDialog.tsx';
import { RowName } from '../../../components/RowName.tsx';

function columnOf(measure: Measure, index: number): Column<Line> {
  const { header, meaning, digits } = measure;
  return {
    id: header,
    header: meaning && <Explain text={meaning}>{header}</Explain>,
    right: digits !== undefined,
    cell({ cells }) {
      const { value = null, interval = null } = cells[index] ?? {};
      const text = cellText(value, measure);
      if (digits === undefined) {
        return (
          <div className="clip words" title={text}>
            {text}
          </div>
        );
      }
      return (
        <>
          {text}
          {interval && <span className="below">{cellText(interval, measure)}</span>}
        </>
      );
    },
  };
}

/** A table of an analysis. Each line opens the forecasts behind it. */
export function SheetCard<Result extends Analysed>({
  result,
  sheetOf,
}: {
  result: Result;
  sheetOf: (result: Result) => Sheet;
}): ReactElement {
  const [open, setOpen] = useState<Line>();
  const sheet = sheetOf(result);
  const name: Column<Line> = {
    id: 'Forecaster',
    cell: (line) => (
      <>
        <button type="button" className="link inherit" onClick={() => setOpen(line)}>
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
          columns={[name, ...sheet.measures.map(columnOf)]}
          rows={sheet.lines}
          keyOf={(_, index) => index}
          onOpen={setOpen}
          maxHeight={sheet.lines.length > 12 ? 480 : undefined}
        />
      </Card>
      {open && <BehindDialog behind={open} onClose={() => setOpen(undefined)} />}
    </div>
  );
}
