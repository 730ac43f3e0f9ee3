import { type ReactElement, useState } from 'react';
import {
  forecastBenchRounds,
  PUBLIC_DATASETS,
  type PublicDataset,
  publicDataset,
} from '../../../../shared/contract/datasets.ts';
import { choicesOf } from '../../../components/Fields.tsx';
import { FormDialog, useForm } from '../../../components/Form.tsx';
import { Fact, Facts } from '../../../components/Layout.tsx';
import { client } from '../../../state/api.ts';
import { queueImports } from '../../../state/overlays.ts';
import { toast } from '../../../state/toasts.ts';

/** About three months back, by when a round has outcomes enough to score. */
const SEASONED = 6;

export function DownloadDialog(): ReactElement {
  const [rounds] = useState(() => forecastBenchRounds(Date.now()));
  const form = useForm({ dataset: 'prophet-arena-subset' as PublicDataset, round: rounds[SEASONED] ?? rounds.at(-1) });
  const { dataset } = form.values;
  const { about, publisher, licence } = PUBLIC_DATASETS[dataset];
  return (
    <FormDialog
      title="Get a public data set"
      label="Download"
      form={form}
      onSubmit={() => client.datasets.download(form.values)}
      onDone={({ paths, note }) => {
        if (note) toast(note);
        queueImports(paths);
      }}
    >
      <form.Select
        name="dataset"
        label="Data set"
        hint={about}
        choices={publicDataset.options.map((id) => [id, PUBLIC_DATASETS[id].name] as const)}
      />
      {dataset === 'forecastbench' && (
        <form.Select
          name="round"
          label="Round"
          hint="By the date that its forecasts were due. Older rounds have more outcomes."
          choices={choicesOf(rounds)}
        />
      )}
      <Facts>
        <Fact name="Published by">{publisher}</Fact>
        <Fact name="Licence">{licence}</Fact>
      </Facts>
      <p className="muted small">You will see a preview before anything is recorded.</p>
    </FormDialog>
  );
}
