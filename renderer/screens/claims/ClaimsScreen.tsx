import { X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { type ClaimFilter, claimFilter } from '../../../shared/contract/claims.ts';
import { standing } from '../../../shared/model/common.ts';
import { STANDINGS } from '../../components/Badge.tsx';
import { Button, Only } from '../../components/Button.tsx';
import { binder, Checkbox, choicesOf, SearchField, Segmented, Select } from '../../components/Fields.tsx';
import { Page } from '../../components/Layout.tsx';
import { type ScreenProps, ScreenTabs } from '../../components/Screen.tsx';
import { Notice } from '../../components/States.tsx';
import { useHasRole, useWorkspace } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { useDebounced } from '../../state/use-debounced.ts';
import { ClaimList } from './ClaimList.tsx';
import { Drift, Exposure, type Focus } from './Groups.tsx';
import { Positions } from './Positions.tsx';

const STATUSES = [[undefined, 'All'] as const, ...choicesOf({ open: 'Open', resolved: 'Resolved' })];
const PROVENANCES = standing.options.map((one) => [one, STANDINGS[one].title] as const);
const NO_FILTER = claimFilter.parse({});

interface FiltersProps {
  filter: ClaimFilter;
  onChange: (change: Partial<ClaimFilter>) => void;
}

function Filters({ filter, onChange }: FiltersProps): ReactElement {
  const bind = binder(filter, onChange);
  const names =
    useWorkspace()?.forecasters.flatMap(({ displayName, isDerived }) => (isDerived ? [] : displayName)) ?? [];
  return (
    <div className="row wrap">
      <SearchField label="Search claims" {...bind('search')} />
      <Segmented label="Status" {...bind('status')} choices={STATUSES} />
      <Only>
        <div style={{ width: 140 }}>
          <Select
            label="Forecaster"
            layout="hidden"
            {...bind('forecaster')}
            choices={[[undefined, 'Any forecaster'], ...choicesOf(names)]}
          />
        </div>
      </Only>
      <Select
        label="Provenance"
        layout="hidden"
        {...bind('provenance')}
        choices={[[undefined, 'Any provenance'], ...PROVENANCES]}
      />
      <Checkbox checked={filter.latest} onChange={(latest) => onChange({ latest })}>
        <span
          className="nowrap"
          title="Each forecaster’s latest forecast on an event, and claims that carry a position"
        >
          Latest only
        </span>
      </Checkbox>
    </div>
  );
}

export function ClaimsScreen(props: ScreenProps): ReactElement {
  const isOwner = useHasRole('owner');
  const [typed, setTyped] = useState(NO_FILTER);
  const [focus, setFocus] = useState<Focus>();
  const filter = { ...typed, search: useDebounced(typed.search, 200) };

  function show(next: Focus): void {
    setFocus(next);
    go({ screen: 'claims' });
  }

  function clearFilters(): void {
    setTyped(NO_FILTER);
    setFocus(undefined);
  }

  const isFiltered = focus !== undefined || Object.values(typed).some(Boolean);
  const { tab = 'claims' } = props.route;
  const filtered = (content: ReactNode): ReactElement => (
    <>
      <Filters filter={typed} onChange={(change) => setTyped({ ...typed, ...change })} />
      {focus && tab === 'claims' && (
        <Notice
          tone="accent"
          action={
            <Button icon={X} onPress={() => setFocus(undefined)}>
              Show all
            </Button>
          }
        >
          {focus.description}
        </Notice>
      )}
      {content}
    </>
  );
  return (
    <Page
      title="Claims"
      about={`Every probability ${isOwner ? 'on record' : 'of yours'}, with the rule, sources and price that it was written under.`}
    >
      <ScreenTabs<'claims'>
        {...props}
        panels={{
          claims: filtered(
            <ClaimList filter={{ ...filter, ...focus?.filter }} onClear={isFiltered ? clearFilters : undefined} />,
          ),
          exposure: filtered(<Exposure filter={filter} onShow={show} />),
          drift: filtered(<Drift filter={filter} onShow={show} />),
          positions: <Positions />,
        }}
      />
    </Page>
  );
}
