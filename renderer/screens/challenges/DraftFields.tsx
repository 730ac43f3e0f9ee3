import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, IconButton } from '../../components/Button.tsx';
import { type Choice, Select, TextField } from '../../components/Fields.tsx';
import type { Form } from '../../components/Form.tsx';
import { type DraftForm, isRelease, type SourceForm } from './draft-form.ts';

interface Props {
  form: Form<DraftForm>;
}

const MOST_FALLBACKS = 5;
const FEEDS: Choice<SourceForm['kind']>[] = [
  ['coinbase', 'Coinbase daily close'],
  ['yahoo', 'Yahoo daily close'],
  ['fred', 'FRED first release'],
  ['bls', 'BLS latest release'],
  ['csv', 'A local CSV file'],
];
const SERIES: Record<SourceForm['kind'], [label: string, example: string]> = {
  coinbase: ['Series', 'BTC-USD'],
  yahoo: ['Series', 'GC=F'],
  fred: ['Series', 'UNRATE'],
  bls: ['Series', 'LNS14000000'],
  csv: ['Column', 'close'],
  manual: ['Name of the source', 'Where the answer is published'],
};

function OneSource({
  label,
  choices,
  value,
  onChange,
}: {
  label: string;
  choices: typeof FEEDS;
  value: SourceForm;
  onChange: (value: SourceForm) => void;
}): ReactElement {
  const [name, example] = SERIES[value.kind];
  return (
    <>
      <Select label={label} choices={choices} value={value.kind} onChange={(kind) => onChange({ ...value, kind })} />
      {value.kind === 'csv' && (
        <TextField
          label="File"
          placeholder="prices.csv"
          hint="In the workspace's folder, with a date column"
          value={value.file}
          onChange={(file) => onChange({ ...value, file })}
        />
      )}
      <TextField
        label={name}
        placeholder={example}
        value={value.series}
        onChange={(series) => onChange({ ...value, series })}
      />
    </>
  );
}

export function SourceFields({ form }: Props): ReactElement {
  const { source, fallbacks } = form.values;
  const setFallbacks = form.bind('fallbacks').onChange;
  const isFed = source.kind !== 'manual';
  return (
    <>
      <div className="columns">
        <OneSource
          label="Source"
          choices={[...FEEDS, ['manual', 'A person, with evidence']]}
          {...form.bind('source')}
        />
        {isFed && (
          <form.Text
            name="period"
            label={isRelease(source) ? 'First day of the period' : 'Day of the close'}
            type="date"
          />
        )}
      </div>
      {isFed &&
        fallbacks.map((fallback, index) => (
          <div className="row" key={index} role="group" aria-label={`Fallback ${index + 1}`}>
            <div className="columns grow">
              <OneSource
                label="Fallback"
                choices={FEEDS}
                value={fallback}
                onChange={(next) => setFallbacks(fallbacks.with(index, next))}
              />
            </div>
            <IconButton
              icon={X}
              label="Remove this fallback"
              onPress={() => setFallbacks(fallbacks.toSpliced(index, 1))}
            />
          </div>
        ))}
      {isFed && (
        <div className="row">
          <Button
            icon={Plus}
            isDisabled={fallbacks.length >= MOST_FALLBACKS}
            onPress={() => setFallbacks([...fallbacks, { kind: 'yahoo', series: '', file: '' }])}
          >
            Add a fallback
          </Button>
          {[source, ...fallbacks].some(isRelease) && (
            <form.Check name="change">Take the change from the period before</form.Check>
          )}
        </div>
      )}
    </>
  );
}

function DirectionFields({ form }: Props): ReactElement {
  return (
    <div className="columns">
      <form.Select
        name="isReferenceStated"
        label="Measured from"
        choices={[
          [false, "An earlier day's value"],
          [true, 'A stated value'],
        ]}
      />
      {form.values.isReferenceStated ? (
        <form.Text name="referenceValue" label="Reference value" inputMode="decimal" />
      ) : (
        <form.Text name="referencePeriod" label="Reference day" type="date" />
      )}
      <form.Text name="band" label="Neutral band, ± percent" inputMode="decimal" />
      <form.Select
        name="bandOwner"
        label="Exactly on the band is"
        choices={[
          ['neutral', 'Neutral'],
          ['move', 'A move'],
        ]}
      />
    </div>
  );
}

export function RuleFields({ form }: Props): ReactElement {
  const optional = form.values.source.kind === 'manual' ? 'Leave it empty to name the outcome yourself.' : undefined;
  switch (form.values.shape) {
    case 'direction':
      return <DirectionFields form={form} />;
    case 'number':
      return (
        <div className="columns">
          <form.Text name="unit" label="Unit" />
          <form.Text
            name="scale"
            label="Scale"
            inputMode="decimal"
            hint="A typical miss. A CRPS of this size earns 50 points."
          />
        </div>
      );
    case 'binary':
      return (
        <div className="columns">
          <form.Text name="threshold" label="Yes if above" inputMode="decimal" hint={optional} />
          <form.Select
            name="thresholdOwner"
            label="Exactly on it is"
            choices={[
              ['no', 'No'],
              ['yes', 'Yes'],
            ]}
          />
        </div>
      );
    case 'category':
      return (
        <div className="columns">
          <form.Area name="categories" label="Categories" rows={3} placeholder="One to a line, lowest first" />
          <form.Area
            name="cuts"
            label="Cuts"
            rows={3}
            placeholder="The values between them, one to a line"
            hint={optional}
          />
          {form.values.cuts.trim() ? (
            <form.Select
              name="cutOwner"
              label="Exactly on a cut is"
              choices={[
                ['upper', 'The upper category'],
                ['lower', 'The lower category'],
              ]}
            />
          ) : (
            <form.Select
              name="ordered"
              label="Order"
              choices={[
                [false, 'They have none'],
                [true, 'As listed'],
              ]}
            />
          )}
        </div>
      );
  }
}
