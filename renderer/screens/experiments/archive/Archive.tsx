import { Archive as ArchiveIcon, FilePlus } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import type { ArchiveSummary } from '../../../../shared/contract/archive.ts';
import { hasBundleName } from '../../../../shared/model/files.ts';
import { countOf, formatBytes, formatCount } from '../../../../shared/model/format.ts';
import { spanInWords } from '../../../../shared/presentation/archive-words.ts';
import { Button } from '../../../components/Button.tsx';
import { DialogButton } from '../../../components/Dialog.tsx';
import { FormDialog } from '../../../components/Form.tsx';
import { Card, Panel } from '../../../components/Layout.tsx';
import { Empty, Query } from '../../../components/States.tsx';
import { Clipped, type Column, LongTable } from '../../../components/Table.tsx';
import { openBundles } from '../../../state/actions.ts';
import { api, client, useIsReadOnly } from '../../../state/api.ts';
import { chooseFiles } from '../../../state/host.ts';
import { useDropTaker } from '../../../state/overlays.ts';
import { toast, toastError } from '../../../state/toasts.ts';
import { Adding, useAdding } from './Adding.tsx';
import { ArchiveSearch } from './ArchiveSearch.tsx';

const FORMATS = 'JSON Lines or Parquet of url, title, text and seen_at, or WARC.';

type Part = ArchiveSummary['seen'] & { name: string; sha256?: string };

function RemoveButton({ name, sha256 }: { name: string; sha256: string }): ReactElement {
  const dialog = (
    <FormDialog
      title={`Remove ${name}`}
      label="Remove"
      busy="Removing…"
      onSubmit={() => client.archive.remove({ file: sha256 })}
    >
      <p>
        Searches will no longer find its pages. Those that forecasts drew on stay in the ledger, and the file itself is
        left as it is.
      </p>
    </FormDialog>
  );
  return (
    <DialogButton writes look="quiet" aria-label={`Remove ${name}`} dialog={dialog}>
      Remove
    </DialogButton>
  );
}

const COLUMNS: Column<Part>[] = [
  { header: 'From', cell: ({ name }) => <Clipped text={name} /> },
  { header: 'Pages', right: true, width: 110, cell: ({ pages }) => formatCount(pages) },
  { header: 'Seen (UTC)', width: 210, cell: spanInWords },
  {
    header: 'Times',
    className: 'minor',
    width: 130,
    cell: ({ sha256 }) => (sha256 ? 'From the file' : 'Recorded here'),
  },
  {
    header: <span className="visually-hidden">Actions</span>,
    width: 100,
    cell: ({ name, sha256 }) => sha256 && <RemoveButton name={name} sha256={sha256} />,
  },
];

function Contents({ summary }: { summary: ArchiveSummary }): ReactElement {
  const { pages, addresses, bytes, seen, files } = summary;
  const parts: Part[] = [
    ...(seen.pages > 0 ? [{ ...seen, name: 'Searches and reads in this workspace' }] : []),
    ...files,
  ];
  const about = [
    `${countOf(pages, 'page')} at ${countOf(addresses, 'address', 'addresses')}`,
    `seen ${spanInWords(summary)}`,
    ...(bytes > 0 ? [`${formatBytes(bytes)} of imported files`] : []),
  ];
  return (
    <Card flush title="Contents" about={about.join(' · ')}>
      <LongTable
        label="Contents"
        columns={COLUMNS}
        rows={parts}
        keyOf={({ sha256 = '' }) => sha256}
        minWidth={590}
        maxHeight={240}
      />
    </Card>
  );
}

export function Archive(): ReactElement {
  const work = useAdding();
  const isReadOnly = useIsReadOnly();
  function add(paths: string[]): void {
    if (paths.length > 0) work.start({ paths, options: {} });
  }
  useEffect(() => {
    function take(paths: string[]): void {
      openBundles(paths.filter(hasBundleName));
      if (work.isRunning) toast('Files are still being added. Drop these again when that has ended.', 'bad');
      else add(paths.filter((path) => !hasBundleName(path)));
    }
    if (!isReadOnly) useDropTaker.setState({ title: 'Drop pages for the archive', about: FORMATS, take }, true);
    return () => useDropTaker.setState(null, true);
  });
  const action = (
    <Button
      writes
      icon={FilePlus}
      isDisabled={work.isRunning}
      onPress={() => void chooseFiles('Add to the archive').then(add, toastError)}
    >
      Add files
    </Button>
  );
  return (
    <Panel
      about="Pages with the times at which they were seen. A backtest searches only those seen by its moment."
      actions={action}
    >
      <Adding work={work} />
      <Query of={api.archive.summary.queryOptions()} what="the archive">
        {(summary) =>
          summary.pages === 0 ? (
            <Empty icon={ArchiveIcon} title="The archive is empty">
              What live searches find is kept here. For an earlier period, add a corpus: {FORMATS}
            </Empty>
          ) : (
            <>
              <Contents summary={summary} />
              <ArchiveSearch />
            </>
          )
        }
      </Query>
    </Panel>
  );
}
