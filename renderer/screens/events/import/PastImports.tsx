import { useQuery } from '@tanstack/react-query';
import { FileUp } from 'lucide-react';
import type { ReactElement } from 'react';
import type { PastImport } from '../../../../shared/contract/past-imports.ts';
import { follow } from '../../../../shared/contract/progress.ts';
import { addedBy, fileOf, withdrawalInWords } from '../../../../shared/presentation/past-import-words.ts';
import { DialogButton } from '../../../components/Dialog.tsx';
import { FormDialog, useForm } from '../../../components/Form.tsx';
import { Empty, Loaded } from '../../../components/States.tsx';
import { Clipped, type Column, Table } from '../../../components/Table.tsx';
import { Time } from '../../../components/Time.tsx';
import { api, client, ON_DEMAND } from '../../../state/api.ts';
import { toast } from '../../../state/toasts.ts';

function WithdrawDialog({ own }: { own: PastImport }): ReactElement {
  const { number } = own;
  const form = useForm(`withdraw ${number}`, { reason: '' });
  const query = useQuery({
    queryKey: ['withdrawal', number],
    queryFn: () => follow(client.pastImports.withdraw({ number, dryRun: true })),
    meta: ON_DEMAND,
    gcTime: 0,
  });
  return (
    <FormDialog
      title={`Withdraw ${fileOf(own)}`}
      label="Withdraw"
      busy="Withdrawing…"
      form={form}
      isDisabled={!query.data}
      onSubmit={() => follow(client.pastImports.withdraw({ number, reason: form.values.reason.trim() || undefined }))}
      onDone={() => toast(`${fileOf(own)} is withdrawn.`)}
    >
      <Loaded query={query} what="what it added">
        {(result) => withdrawalInWords(result).map((line) => <p key={line}>{line}</p>)}
      </Loaded>
      <form.Text name="reason" label="Reason" hint="Optional. It goes into the ledger." />
    </FormDialog>
  );
}

const COLUMNS: Column<PastImport>[] = [
  { header: 'Import', width: 70, right: true, cell: ({ number }) => number },
  {
    header: 'File',
    cell: (own) => <Clipped text={fileOf(own)} />,
    below: ({ dataset }) => dataset && `Data set ${dataset}`,
  },
  { header: 'Added', value: addedBy },
  { header: 'Imported', className: 'minor', width: 176, cell: ({ importedAt }) => <Time at={importedAt} /> },
  {
    header: 'State',
    width: 140,
    cell: (own) =>
      own.withdrawn ? (
        <span className="badge">Withdrawn</span>
      ) : (
        <DialogButton writes dialog={<WithdrawDialog own={own} />}>
          Withdraw…
        </DialogButton>
      ),
    below: ({ withdrawn }) => withdrawn?.reason,
  },
];

export function PastImports(): ReactElement {
  const query = useQuery({ queryKey: api.pastImports.list.key(), queryFn: () => follow(client.pastImports.list()) });
  return (
    <Loaded query={query} what="the imports">
      {(imports) =>
        imports.length === 0 ? (
          <Empty icon={FileUp} title="Nothing has been imported">
            Files that you import are listed here, and can be withdrawn.
          </Empty>
        ) : (
          <Table
            boxed
            label="Imports"
            minWidth={590}
            columns={COLUMNS}
            rows={imports.toReversed()}
            keyOf={({ number }) => number}
          />
        )
      }
    </Loaded>
  );
}
