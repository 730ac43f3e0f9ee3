import { useQuery } from '@tanstack/react-query';
import { ChevronDown, Hourglass, Info, type LucideIcon } from 'lucide-react';
import { memo, type ReactElement, type ReactNode, useEffect } from 'react';
import { Dialog, DialogTrigger, Popover } from 'react-aria-components';
import {
  DEFAULT_SETTINGS,
  defaultViewOf,
  isDefaultView,
  type ScoreFilter,
  type ScoreSettings,
} from '../../../shared/contract/scores.ts';
import { provenance } from '../../../shared/model/common.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import { EXPLORATORY_NOTE, LEAKS_NOTE } from '../../../shared/presentation/settings-words.ts';
import { HORIZON_BANDS, HORIZONS } from '../../../shared/scoring/lead-bands.ts';
import { BASELINES } from '../../../shared/scoring/price.ts';
import { CONTEXT_MODES, Explain, STANDINGS } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { binder, Checkbox, type Choice, choicesOf, Select, TextField } from '../../components/Fields.tsx';
import { FilterMenu } from '../../components/Menus.tsx';
import { Empty, Notice } from '../../components/States.tsx';
import { sourceChoices } from '../../components/venues.ts';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';

const LEADS: Choice<number>[] = [
  [0, 'None'],
  [1, '1 hour'],
  [3, '3 hours'],
  [6, '6 hours'],
  [24, '1 day'],
  [168, '1 week'],
];

/** A date field speaks in local days, spelt as Sweden does. */
function dayOf(instant: string | undefined): string {
  return instant ? new Date(instant).toLocaleDateString('sv').padStart(10, '0') : '';
}

function Period({ filter, set }: { filter: ScoreFilter; set: (changes: ScoreFilter) => void }): ReactElement {
  const { from, to } = filter;
  const field = (label: string, end: 'from' | 'to', time: string): ReactElement => (
    <TextField
      label={label}
      type="date"
      max="9999-12-30"
      value={dayOf(filter[end])}
      onChange={(day) => set({ [end]: day ? toInstant(Date.parse(`${day}T${time}`)) : undefined })}
    />
  );
  return (
    <DialogTrigger>
      <Button look={from || to ? 'active' : 'plain'}>
        {from || to ? `${dayOf(from) || 'Start'} to ${dayOf(to) || 'now'}` : 'Period'}
        <ChevronDown aria-hidden />
      </Button>
      <Popover className="popover" placement="bottom start" offset={4}>
        <Dialog className="popover-body columns" aria-label="Period">
          {field('Forecasts from', 'from', '00:00')}
          {field('Up to', 'to', '23:59:59.999')}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}

interface MenusProps {
  filter: ScoreFilter;
  withHorizons?: boolean;
  onChange: (filter: ScoreFilter) => void;
  onAim?: (filter: ScoreFilter) => void;
}

export function FilterMenus({ filter, withHorizons = true, onChange, onAim }: MenusProps): ReactElement {
  const facets = useQuery(api.events.facets.queryOptions()).data;
  const choices = useQuery(api.scores.choices.queryOptions()).data;
  const set = (changes: ScoreFilter): void => onChange({ ...filter, ...changes });
  const [chosen, aimed] = [binder(filter, set), binder(filter, (changes) => onAim?.({ ...filter, ...changes }))];
  const bind: typeof chosen = (name) => ({ ...chosen(name), onAim: aimed(name).onChange });
  const provenances = provenance.options.map((name) => [name, STANDINGS[name].title] as const);
  return (
    <div className="row wrap">
      <FilterMenu label="Forecaster" {...bind('forecasters')} choices={choicesOf(choices?.forecasters ?? [])} />
      <FilterMenu label="Category" {...bind('categories')} choices={choicesOf(facets?.categories ?? [])} />
      <FilterMenu label="Venue" {...bind('venues')} choices={sourceChoices(facets?.venues)} />
      <FilterMenu label="Provenance" {...bind('provenances')} choices={provenances} />
      <FilterMenu label="Shown" {...bind('modes')} choices={CONTEXT_MODES} />
      <FilterMenu
        label="Prompt"
        {...bind('prompts')}
        choices={(choices?.prompts ?? []).map((name) => [name, name.replace(/@(?=\d+$)/, ' v')] as const)}
      />
      {withHorizons && (
        <FilterMenu
          label="Horizon"
          {...bind('horizons')}
          choices={HORIZONS.map((name) => [name, HORIZON_BANDS[name].title] as const)}
        />
      )}
      <Period filter={filter} set={set} />
      {Object.values(filter).some((value) => value?.length) && (
        <Button look="quiet" onPress={() => onChange({})}>
          Clear
        </Button>
      )}
    </div>
  );
}

const HELP = (
  <div className="stack tight">
    {Object.entries({
      Baseline:
        'The market’s probability. Normalized is the YES ask over the sum of both asks; mid is halfway from bid to ask; ask is the YES ask.',
      'Minimum lead': 'Rounds nearer the close than this are left out, as the outcome is often plain by then.',
    }).map(([name, meaning]) => (
      <p key={name}>
        <span className="strong">{name}.</span> {meaning}
      </p>
    ))}
  </div>
);

const SPREADS: Choice<number>[] = [
  [0.02, '2¢'],
  [0.05, '5¢'],
  [0.1, '10¢'],
  [0.2, '20¢'],
  [1, 'Any'],
];

const SWITCHES = [
  ['common', 'Shared rounds only', 'Keeps the rounds that every forecaster in a table answered.'],
  ['afterScheduledClose', 'Only past the scheduled close', 'Holds events that resolved early back from every score.'],
  ['withLeaks', 'With leaks', 'Judges and ranks forecasts that may have known the outcome.'],
] as const;

/** The settings that few need, and how many of them have been changed. */
function MoreSettings(): ReactElement {
  const { scores, setScores } = useFilters();
  const bind = binder(scores, setScores);
  const changed = (['maxSpread', 'weights', ...SWITCHES.map(([name]) => name)] as const).filter(
    (name) => scores[name] !== DEFAULT_SETTINGS[name],
  ).length;
  return (
    <DialogTrigger>
      <Button look={changed > 0 ? 'active' : 'plain'}>
        {changed > 0 ? `More: ${changed}` : 'More'}
        <ChevronDown aria-hidden />
      </Button>
      <Popover className="popover" placement="bottom end" offset={4}>
        <Dialog className="popover-body stack score-rules" aria-label="More settings">
          <Select
            label="Widest quote"
            hint="From bid to ask. A wider one is no price, and is left out of the baseline and gaps."
            {...bind('maxSpread')}
            choices={SPREADS}
          />
          <Select
            label="Weights"
            hint="For people, outside agents and files, who choose when to forecast."
            {...bind('weights')}
            choices={choicesOf({ time: 'By the time that each forecast stood', equal: 'Equal for every forecast' })}
          />
          {SWITCHES.map(([name, label, hint]) => (
            <div key={name}>
              <Checkbox checked={scores[name]} onChange={(checked) => setScores({ [name]: checked })}>
                {label}
              </Checkbox>
              <p className="muted small">{hint}</p>
            </div>
          ))}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}

/** Says that the view is not the one which verdicts are given under, and leads back to that. */
export function ViewNotices(): ReactElement {
  const { scores, setScores } = useFilters();
  return (
    <>
      {scores.withLeaks && (
        <Notice tone="warn" action={<Button onPress={() => setScores({ withLeaks: false })}>Turn off</Button>}>
          {LEAKS_NOTE}
        </Notice>
      )}
      {!isDefaultView(scores) && (
        <Notice action={<Button onPress={() => setScores(defaultViewOf(scores))}>Back to the usual view</Button>}>
          {EXPLORATORY_NOTE}
        </Notice>
      )}
    </>
  );
}

interface BarProps {
  /** Asks for the scores of settings that are about to be chosen. */
  readAhead?: (settings: ScoreSettings) => void;
}

/** Not drawn again for another setting, which would hold back the request for its scores. */
const ChosenFilters = memo(function ChosenFilters({ readAhead }: BarProps): ReactElement {
  const { shape, ...others } = useFilters(({ scores }) => scores.filter);
  const settingsWith = (chosen: ScoreFilter): ScoreSettings => ({
    ...useFilters.getState().scores,
    filter: { ...chosen, shape },
  });
  return (
    <FilterMenus
      filter={others}
      onChange={(chosen) => useFilters.setState({ scores: settingsWith(chosen) })}
      onAim={(chosen) => readAhead?.(settingsWith(chosen))}
    />
  );
});

/** One bar drives every tab that shows scores. */
export function ScoreFilters({ readAhead }: BarProps): ReactElement {
  const { scores, setScores } = useFilters();
  const { filter } = scores;
  const bind = binder(scores, setScores);
  const { shape, ...others } = filter;
  const { shapes = [], showsNumbers } = useQuery(api.scores.choices.queryOptions()).data ?? {};
  useEffect(() => {
    const { scores: now, setScores: set } = useFilters.getState();
    if (showsNumbers) set({ filter: { ...now.filter, shape: 'number' } });
  }, [showsNumbers]);
  const challenges = [...new Set(shape ? [...shapes, shape] : shapes)].map(
    (one) => [one, `${SHAPE_NAMES[one]} ${one === 'number' ? 'questions' : 'challenges'}`] as const,
  );
  return (
    <div className="row wrap score-filters" role="group" aria-label="Filters">
      <ChosenFilters readAhead={readAhead} />
      <div className="row wrap settings">
        {challenges.length > 0 && (
          <Select
            label="Shape"
            layout="inline"
            value={shape}
            choices={[[undefined, 'Markets'], ...challenges]}
            onChange={(chosen) => setScores({ filter: { ...others, shape: chosen } })}
          />
        )}
        {!shape && (
          <>
            <Select label="Baseline" layout="inline" {...bind('baseline')} choices={choicesOf(BASELINES)} />
            <Select label="Minimum lead" layout="inline" {...bind('minLeadHours')} choices={LEADS} />
            <Explain term={false} text={HELP}>
              <Info className="muted" role="img" aria-label="What these settings mean" />
            </Explain>
          </>
        )}
        <MoreSettings />
      </div>
    </div>
  );
}

interface Props {
  icon?: LucideIcon;
  title?: string;
  children?: ReactNode;
}

/** Where filters may be the cause, it offers to clear them. */
export function NothingToScore({ icon = Hourglass, title = 'Nothing to score yet', children }: Props): ReactElement {
  const { scores, setScores } = useFilters();
  const { shape, ...filter } = scores.filter;
  const isFiltered =
    scores.common || scores.afterScheduledClose || Object.values(filter).some((value) => value?.length);
  const clear = (): void => setScores({ filter: { shape }, common: false, afterScheduledClose: false });
  const action = isFiltered ? (
    <Button onPress={clear}>Clear the filters</Button>
  ) : (
    <Button to={{ screen: 'events' }}>Go to events</Button>
  );
  return (
    <div className="card">
      <Empty icon={icon} title={title} actions={action}>
        {children ??
          'Scores need resolved events. Import some, or forecast open events and come back when they settle.'}
        {isFiltered && ' Filters are on, and may be hiding some.'}
      </Empty>
    </div>
  );
}
