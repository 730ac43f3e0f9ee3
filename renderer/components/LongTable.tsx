import { type ComponentProps, type ReactElement, useState } from 'react';
import { Button } from './Button.tsx';
import { Table } from './Table.tsx';

const PAGE_SIZE = 100;

/** A table in a card, for a list that grows by the day. */
export function LongTable<Row>({ rows, ...table }: ComponentProps<typeof Table<Row>>): ReactElement {
  const [shown, setShown] = useState(PAGE_SIZE);
  return (
    <div className="card">
      <Table rows={rows.slice(0, shown)} {...table} />
      {rows.length > shown && (
        <div className="card-footer">
          <Button onPress={() => setShown(shown + PAGE_SIZE)}>Show more</Button>
        </div>
      )}
    </div>
  );
}
