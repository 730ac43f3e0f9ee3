import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import {
  forecastBenchRounds,
  PUBLIC_DATASETS,
  type PublicDataset,
  publicDataset,
} from '../../../../shared/contract/datasets.ts';
import { Dialog } from '../../../components/Dialog.tsx';
import { choicesOf, Select } from '../../../components/Fields.tsx';
import { Facts } from '../../../components/Layout.tsx';
import { Spinner } from '../../../components/States.tsx';
import { api } from '../../../state/api.ts';
import { queueImports } from '../../../state/overlays.ts';
import { toast } from '../../../state/toasts.ts';

/** About three months back, by when a round has outcomes enough to score. */
const SEASONED = 6;

export function DownloadDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [dataset, setDataset] = useState<PublicDataset>('prophet-arena-subset');
  const [rounds] = useState(() => forecastBenchRounds(Date.now()));
  const [round, setRound] = useState(rounds[SEASONED] ?? rounds.at(-1));
  const download = useMutation(api.datasets.download.mutationOptions({ meta: { showsOwnError: true } }));
  const { about, publisher, licence } = PUBLIC_DATASETS[dataset];
  const start = (): void =>
    download.mutate(
      { dataset, round },
      {
        onSuccess({ paths, note }) {
          onClose();
          if (note) toast(note);
          queueImports(paths);
        },
      },
    );
  return (
    <Dialog
      title="Get a public data set"
      onClose={onClose}
      error={download.error}
      aside={download.isPending && <Spinner />}
      submit={{ label: 'Download', isDisabled: download.isPending, onSubmit: start }}
    >
      <Select
        label="Data set"
        hint={about}
        value={dataset}
        choices={publicDataset.options.map((id) => [id, PUBLIC_DATASETS[id].name] as const)}
        onChange={setDataset}
      />
      {dataset === 'forecastbench' && (
        <Select<string | undefined>
          label="Round"
          hint="By the date that its forecasts were due. Older rounds have more outcomes."
          value={round}
          choices={choicesOf(rounds)}
          onChange={setRound}
        />
      )}
      <Facts
        items={[
          ['Published by', publisher],
          ['Licence', licence],
        ]}
      />
      <p className="muted small">You will see a preview before anything is recorded.</p>
    </Dialog>
  );
}
