import type { ReactElement } from 'react';
import type { BundleContents, ExportPreview, ForecasterCount } from '../../../shared/contract/bundles.ts';
import { formatCount } from '../../../shared/model/format.ts';
import { heldInWords, leftOutInWords, selectionInWords } from '../../../shared/presentation/bundle-words.ts';
import { Notice } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Part, Sentences, ShortKey } from './parts.tsx';

const COLUMNS: Column<ForecasterCount>[] = [
  { header: 'Forecaster', cell: ({ name }) => name },
  { header: 'Signer', cell: ({ signer }) => <ShortKey value={signer} /> },
  { header: 'In the bundle', right: true, cell: ({ inBundle }) => formatCount(inBundle) },
  { header: 'In the ledger', right: true, cell: ({ inLedger }) => formatCount(inLedger) },
];

interface ContentsProps {
  contents: BundleContents;
  reasons?: ExportPreview['withheld'];
}

/** What a bundle holds and lacks. */
export function Contents({ contents, reasons }: ContentsProps): ReactElement {
  const selection = selectionInWords(contents);
  const { forecasters } = contents;
  return (
    <>
      {selection && <Notice tone="warn">{selection}</Notice>}
      <div className="columns">
        <Part title="In the bundle">
          <Sentences lines={heldInWords(contents)} />
        </Part>
        <Part title="Left out">
          <Sentences lines={leftOutInWords(contents, reasons)} />
        </Part>
      </div>
      {forecasters.length > 0 && (
        <Table boxed label="Forecasts by forecaster" maxHeight={220} columns={COLUMNS} rows={forecasters} />
      )}
    </>
  );
}
