import type { ReactElement } from 'react';
import type { BundleContents, ExportPreview, ForecasterCount } from '../../../shared/contract/bundles.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { filterInWords, WITHHOLDING_WORDS } from '../../../shared/presentation/bundle-words.ts';
import { Notice } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Part, Sentences, ShortKey } from './parts.tsx';

const COLUMNS: Column<ForecasterCount>[] = [
  { header: 'Forecaster', cell: ({ name }) => name },
  { header: 'Signer', cell: ({ signer }) => <ShortKey value={signer} /> },
  { header: 'In the bundle', right: true, cell: ({ inBundle }) => formatCount(inBundle) },
  { header: 'In the ledger', right: true, cell: ({ inLedger }) => formatCount(inLedger) },
];

function someOf(count: number, words: string): string[] {
  return count > 0 ? [`${words}: ${formatCount(count)}`] : [];
}

function withheldLines({ withheldTexts, withhold }: BundleContents, reasons?: ExportPreview['withheld']): string[] {
  if (!reasons) {
    const chosen = withhold.map((kind) => WITHHOLDING_WORDS[kind].toLowerCase()).join('; ');
    return someOf(withheldTexts, `Texts withheld${chosen && ` (${chosen})`}`);
  }
  return [
    ...withhold.flatMap((kind) => someOf(reasons[kind], WITHHOLDING_WORDS[kind])),
    ...someOf(reasons.containing, 'Other texts that contain or quote a withheld one'),
    ...someOf(reasons.neverReceived, 'Texts that an earlier sender withheld'),
  ];
}

interface ContentsProps {
  contents: BundleContents;
  reasons?: ExportPreview['withheld'];
}

/** What a bundle holds and lacks. Only its sender knows the reason for each withheld text. */
export function Contents({ contents, reasons }: ContentsProps): ReactElement {
  const { complete, entries, ledgerEntries, events, forecasters, texts, kinds } = contents;
  const total = (count: 'inBundle' | 'inLedger'): number => forecasters.reduce((sum, one) => sum + one[count], 0);
  const filter = filterInWords(contents.filter);
  const leftOut = [
    ...someOf(total('inLedger') - total('inBundle'), 'Forecasts'),
    ...someOf(ledgerEntries - entries, 'Ledger entries'),
    ...someOf(contents.openChallengesLeftOut, 'Open challenges'),
    ...someOf(contents.privateQuestionsLeftOut ?? 0, 'Private questions'),
    ...withheldLines(contents, reasons),
  ];
  return (
    <>
      {!complete && (
        <Notice tone="warn">
          Selected by the sender{filter && ` (${filter})`}. It holds a part of the ledger, and the counts for the whole
          are the sender's word.
        </Notice>
      )}
      <div className="columns">
        <Part title="In the bundle">
          <Sentences
            lines={[
              `${countOf(total('inBundle'), 'forecast')} and ${countOf(events, 'event')}`,
              `${countOf(kinds.resolution ?? 0, 'resolution')} and ${countOf(kinds.checkpoint ?? 0, 'checkpoint')}`,
              `${countOf(entries, 'entry', 'entries')} in all, and ${countOf(texts, 'stored text')}`,
            ]}
          />
        </Part>
        <Part title="Left out">
          <Sentences lines={leftOut.length > 0 ? leftOut : ['Nothing']} />
        </Part>
      </div>
      {forecasters.length > 0 && (
        <Table boxed label="Forecasts by forecaster" maxHeight={220} columns={COLUMNS} rows={forecasters} />
      )}
    </>
  );
}
