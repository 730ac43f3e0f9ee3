import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, IconButton } from '../../components/Button.tsx';
import { Checkbox, type Choice, Select, TextArea, TextField } from '../../components/Fields.tsx';
import { type DraftForm, isRelease, type SourceForm } from './draft-form.ts';
import type { Bind } from './form.ts';

interface Props {
  form: DraftForm;
  bind: Bind<DraftForm>;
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

export function SourceFields({ form, bind }: Props): ReactElement {
  const { source, fallbacks } = form;
  const setFallbacks = bind('fallbacks').onChange;
  const isFed = source.kind !== 'manual';
  return (
    <>
      <div className="columns">
        <OneSource label="Source" choices={[...FEEDS, ['manual', 'A person, with evidence']]} {...bind('source')} />
        {isFed && (
          <TextField
            label={isRelease(source) ? 'First day of the period' : 'Day of the close'}
            type="date"
            {...bind('period')}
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
            <Checkbox checked={form.change} onChange={bind('change').onChange}>
              Take the change from the period before
            </Checkbox>
          )}
        </div>
      )}
    </>
  );
}

function DirectionFields({ form, bind }: Props): ReactElement {
  return (
    <div className="columns">
      <Select
        label="Measured from"
        choices={[
          [false, "An earlier day's value"],
          [true, 'A stated value'],
        ]}
        {...bind('isReferenceStated')}
      />
      {form.isReferenceStated ? (
        <TextField label="Reference value" inputMode="decimal" {...bind('referenceValue')} />
      ) : (
        <TextField label="Reference day" type="date" {...bind('referencePeriod')} />
      )}
      <TextField label="Neutral band, ± percent" inputMode="decimal" {...bind('band')} />
      <Select
        label="Exactly on the band is"
        choices={[
          ['neutral', 'Neutral'],
          ['move', 'A move'],
        ]}
        {...bind('bandOwner')}
      />
    </div>
  );
}

export function RuleFields({ form, bind }: Props): ReactElement {
  const optional = form.source.kind === 'manual' ? 'Leave it empty to name the outcome yourself.' : undefined;
  switch (form.shape) {
    case 'direction':
      return <DirectionFields form={form} bind={bind} />;
    case 'number':
      return (
        <div className="columns">
          <TextField label="Unit" {...bind('unit')} />
          <TextField
            label="Scale"
            inputMode="decimal"
            hint="A typical miss. A CRPS of this size earns 50 points."
            {...bind('scale')}
          />
        </div>
      );
    case 'binary':
      return (
        <div className="columns">
          <TextField label="Yes if above" inputMode="decimal" hint={optional} {...bind('threshold')} />
          <Select
            label="Exactly on it is"
            choices={[
              ['no', 'No'],
              ['yes', 'Yes'],
            ]}
            {...bind('thresholdOwner')}
          />
        </div>
      );
    case 'category':
      return (
        <div className="columns">
          <TextArea label="Categories" rows={3} placeholder="One to a line, lowest first" {...bind('categories')} />
          <TextArea
            label="Cuts"
            rows={3}
            placeholder="The values between them, one to a line"
            hint={optional}
            {...bind('cuts')}
          />
          {form.cuts.trim() ? (
            <Select
              label="Exactly on a cut is"
              choices={[
                ['upper', 'The upper category'],
                ['lower', 'The lower category'],
              ]}
              {...bind('cutOwner')}
            />
          ) : (
            <Select
              label="Order"
              choices={[
                [false, 'They have none'],
                [true, 'As listed'],
              ]}
              {...bind('ordered')}
            />
          )}
        </div>
      );
  }
}
