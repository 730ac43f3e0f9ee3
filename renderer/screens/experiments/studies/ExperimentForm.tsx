import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { abilitiesOf } from '../../../../shared/model/forecaster.ts';
import { SHAPE_NAMES } from '../../../../shared/presentation/challenge-words.ts';
import type { Fields } from '../../../../shared/presentation/experiment-files/edit.ts';
import { shape } from '../../../../shared/shapes/index.ts';
import { ASKED_MODES } from '../../../components/Badge.tsx';
import { Button } from '../../../components/Button.tsx';
import { Checkbox, Checkboxes, type Choice, choicesOf, Select, TextField } from '../../../components/Fields.tsx';
import { forecasterChoices } from '../../../components/Forecaster.tsx';
import { FilterMenu } from '../../../components/Menus.tsx';
import { sourceChoices } from '../../../components/venues.ts';
import { api, useWorkspace } from '../../../state/api.ts';

const WHOSE: Record<string, string> = { judge: 'Whose rationales', leak: 'Whose searches and pages' };

const STATUSES: Choice<string>[] = [
  ['resolved', 'Resolved events'],
  ['open', 'Open events'],
];

const SHAPES: Choice<string>[] = [
  ['', 'Yes/no markets'],
  ...shape.options.map((one) => [one, `Challenges: ${SHAPE_NAMES[one]}`] as const),
];

interface Props {
  fields: Fields;
  onChange: (text: string) => void;
}

interface Bound<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

/** Ties controls to keys of the file, such as `events.limit`. `unsaid` is what holds where the file has no such key. */
function bindings({ fields, onChange }: Props): {
  text: (key: string, unsaid?: string) => Bound<string>;
  list: (key: string, unsaid?: string[]) => Bound<string[]>;
  flag: (key: string) => { checked: boolean; onChange: (checked: boolean) => void };
} {
  const setter = (key: string) => (value: string | boolean | string[]) =>
    onChange(fields.with([[key.split('.'), value]]));
  return {
    text: (key, unsaid = '') => ({ value: fields.list(key.split('.'))[0] ?? unsaid, onChange: setter(key) }),
    list(key, unsaid = []) {
      const said = fields.list(key.split('.'));
      return { value: said.length > 0 ? said : unsaid, onChange: setter(key) };
    },
    flag: (key) => ({ checked: fields.text([key]).toLowerCase() !== 'false', onChange: setter(key) }),
  };
}

/** Those that the file defines are changed in its text, so that no stray click loses their options. */
function Forecasters({ offered, ...props }: Props & { offered: string[] }): ReactElement {
  const { fields } = props;
  const kind = fields.text(['study']);
  const chosen = bindings(props).list('forecasters');
  const defined = chosen.value.filter((name) => fields.isMap(['forecasters', name]));
  const names = [...new Set([...offered, ...chosen.value])].filter((name) => !defined.includes(name));
  return (
    <>
      <Checkboxes inRow label={WHOSE[kind] ?? 'Forecasters'} choices={forecasterChoices(names)} {...chosen} />
      {defined.length > 0 && <p className="muted">Defined in the file: {defined.join(', ')}.</p>}
      {names.length + defined.length === 0 && (
        <div className="row">
          <Button to={{ screen: 'settings', tab: 'forecasters' }}>
            Set up {kind === 'leak' ? 'an agent' : 'a model'} first
          </Button>
        </div>
      )}
    </>
  );
}

function Gate(props: Props): ReactElement {
  const { fields, onChange } = props;
  const names = fields.list(['forecasters']);
  const candidate = fields.text(['gate', 'candidate']);
  function choose(name: string): void {
    const baseline = names.find((other) => other !== name) ?? 'market';
    const gate: Parameters<Fields['with']>[0] = [
      [['gate', 'candidate'], name],
      [['gate', 'baseline'], baseline],
    ];
    onChange(fields.with(name ? gate : [[['gate'], undefined]]));
  }
  return (
    <>
      <Select
        label="Fail if worse"
        value={candidate}
        onChange={choose}
        choices={[['', 'No gate'], ...choicesOf(names)]}
      />
      {candidate && (
        <Select
          label="Than"
          {...bindings(props).text('gate.baseline')}
          choices={choicesOf([...names.filter((name) => name !== candidate), 'market'])}
        />
      )}
    </>
  );
}

/** The usual keys of an experiment's file. It has no state but the file's text. */
export function ExperimentForm(props: Props): ReactElement {
  const { fields, onChange } = props;
  const { text, list, flag } = bindings(props);
  const [kind, judge, ofShape] = [text('study').value, text('judge'), text('events.shape').value];
  const models = useQuery(api.forecasters.list.queryOptions()).data?.filter(({ retired }) => !retired) ?? [];
  const versions = useQuery(api.prompts.list.queryOptions()).data?.versions ?? [];
  const facets = useQuery(api.events.facets.queryOptions()).data;
  const everyone = useWorkspace()?.forecasterNames ?? [];
  const prompted = models.filter(({ settings }) => abilitiesOf(settings).takesPrompt);
  const namesOf = (some: typeof models): string[] => some.map(({ name }) => name);
  const offered: Record<string, string[]> = {
    elicitation: namesOf(prompted),
    recall: namesOf(models.filter((model) => prompted.includes(model) || model.uses)),
    judge: everyone.filter((name) => name !== judge.value),
    leak: everyone.filter((name) => !prompted.some((one) => one.name === name && !one.settings.agent)),
  };
  const saved = versions.filter(({ savedAt }) => savedAt !== null).map(({ name, version }) => `${name}@${version}`);
  // A challenge's recent values stand where a market has prices.
  const modes = ASKED_MODES.map(
    ([mode, name]): Choice<string> => [mode, ofShape ? name.replace('Prices', 'Values') : name],
  );
  const [isOwn, isElicitation] = [kind === '', kind === 'elicitation'];
  function chooseShape(chosen: string): void {
    // Only markets can be asked for NO and for votes.
    const ways = chosen ? ['bothWays', 'votes'] : [];
    onChange(
      fields.with([[['events', 'shape'], chosen], ...ways.map((key): [string[], undefined] => [[key], undefined])]),
    );
  }
  return (
    <>
      <Forecasters {...props} offered={offered[kind] ?? namesOf(models)} />
      <div className="field-grid">
        <TextField label="Name" {...text('name')} />
        <TextField label="Events to sample" placeholder={isOwn ? 'All' : '100'} {...text('events.limit')} />
        <TextField label="Seed" placeholder="1" {...text('events.seed')} />
        <TextField label="Spend at most, in dollars" inputMode="decimal" {...text('maxCost')} />
        <Select label="Questions" choices={SHAPES} value={ofShape} onChange={chooseShape} />
        {kind in WHOSE && (
          <Select label="Judge" choices={[['', 'Choose a model'], ...choicesOf(namesOf(prompted))]} {...judge} />
        )}
        {(isOwn || isElicitation || kind === 'context') && (
          <Select label="Sample from" choices={STATUSES} {...text('events.status', 'resolved')} />
        )}
        {isOwn && <TextField label="Repeats" placeholder="1" {...text('repeats')} />}
        {isOwn && <Gate {...props} />}
        {isElicitation && <Select label="Shown" choices={modes} {...text('contexts', 'both')} />}
        {isElicitation && !ofShape && (
          <TextField label="Votes" placeholder="5" hint="Calls for a plain YES or NO" {...text('votes')} />
        )}
      </div>
      {isOwn && <Checkboxes inRow label="What they are shown" choices={modes} {...list('contexts', ['both'])} />}
      <div className="row wrap">
        {isElicitation && <Checkbox {...flag('rewordings')}>Two rewordings</Checkbox>}
        {isElicitation && !ofShape && <Checkbox {...flag('bothWays')}>Also ask for the chance of NO</Checkbox>}
        {isElicitation && <FilterMenu label="Your prompts" choices={choicesOf(saved)} {...list('prompts')} />}
        {isOwn && (
          <FilterMenu label="Prompts" choices={choicesOf(['built-in', ...saved])} {...list('prompts', ['built-in'])} />
        )}
        <span className="field-name">Only events of</span>
        <FilterMenu label="Category" choices={choicesOf(facets?.categories ?? [])} {...list('events.category')} />
        <FilterMenu
          label="Venue"
          choices={sourceChoices(facets?.venues)}
          {...list(fields.list(['events', 'venue']).length > 0 ? 'events.venue' : 'events.dataset')}
        />
      </div>
    </>
  );
}
