import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { claimFilter, type ClaimFilter } from '../../../shared/contract/claims.ts';
import { standing } from '../../../shared/model/common.ts';
import { Button } from '../../components/Button.tsx';
import { Checkbox, choicesOf, SearchField, Segmented, Select } from '../../components/Fields.tsx';
import { Page } from '../../components/Layout.tsx';
import { Notice } from '../../components/Notice.tsx';
import { type ScreenProps, ScreenTabs } from '../../components/Screen.tsx';
import { STANDINGS } from '../../components/Standing.tsx';
import { api } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { useDebounced } from '../../state/use-debounced.ts';
import { LedgerCard } from '../settings/LedgerCard.tsx';
import { ClaimList } from './ClaimList.tsx';
import { Drift } from './Drift.tsx';
import { Exposure } from './Exposure.tsx';
import type { Focus } from './parts.tsx';
import { Positions } from './Positions.tsx';

const NO_FILTER = claimFilter.parse({});

function Filters({
  filter,
  onChange,
}: {
  filter: ClaimFilter;
  onChange: (change: Partial<ClaimFilter>) => void;
}): ReactElement {
  const names = useQuery(api.workspace.info.queryOptions()).data?.forecasterNames ?? [];
  return (
    <div className="row wrap">
      <SearchField label="Search claims" value={filter.search} onChange={(search) => onChange({ search })} />
      <Segmented
        label="Status"
        value={filter.status}
        onChange={(status) => onChange({ status })}
        choices={[
          [undefined, 'All'],
          ['open', 'Open'],
          ['resolved', 'Resolved'],
        ]}
      />
      <div style={{ width: 140 }}>
        <Select
          label="Forecaster"
          layout="hidden"
          value={filter.forecaster}
          onChange={(forecaster) => onChange({ forecaster })}
          choices={[[undefined, 'Any forecaster'], ...choicesOf(names)]}
        />
      </div>
      <Select
        label="Provenance"
        layout="hidden"
        value={filter.provenance}
        onChange={(provenance) => onChange({ provenance })}
        choices={[
          [undefined, 'Any provenance'],
          ...standing.options.map((one) => [one, STANDINGS[one].title] as const),
        ]}
      />
      <Checkbox checked={filter.latest} onChange={(latest) => onChange({ latest })}>
        <span className="nowrap" title="Each forecaster’s last word on an event, and claims that carry a position">
          Latest only
        </span>
      </Checkbox>
    </div>
  );
}

export function ClaimsScreen(props: ScreenProps): ReactElement {
  const [typed, setTyped] = useState(NO_FILTER);
  const [focus, setFocus] = useState<Focus>();
  const filter = { ...typed, search: useDebounced(typed.search, 200) };
  const filters = <Filters filter={typed} onChange={(change) => setTyped({ ...typed, ...change })} />;

  function show(next: Focus): void {
    setFocus(next);
    go({ screen: 'claims' });
  }

  function clearFilters(): void {
    setTyped(NO_FILTER);
    setFocus(undefined);
  }

  const isFiltered = focus !== undefined || Object.values(typed).some(Boolean);
  const clear = (
    <Button icon={X} onPress={() => setFocus(undefined)}>
      Show all
    </Button>
  );
  const list = (
    <>
      {filters}
      {focus && (
        <Notice tone="accent" action={clear}>
          {focus.description}
        </Notice>
      )}
      <ClaimList filter={{ ...filter, ...focus?.filter }} onClear={isFiltered ? clearFilters : undefined} />
    </>
  );
  return (
    <Page
      title="Claims"
      about="Every probability on record, with the rule, sources and price that it was written under."
    >
      <ScreenTabs<'claims'>
        {...props}
        panels={{
          claims: list,
          exposure: (
            <>
              {filters}
              <Exposure filter={filter} onShow={show} />
            </>
          ),
          drift: (
            <>
              {filters}
              <Drift filter={filter} onShow={show} />
            </>
          ),
          positions: <Positions />,
          verification: <LedgerCard />,
        }}
      />
    </Page>
  );
}
