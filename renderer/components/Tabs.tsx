import type { ReactElement, ReactNode } from 'react';
import { Tabs as AriaTabs, Tab, TabList, TabPanel } from 'react-aria-components';
import { formatCount } from '../../shared/model/format.ts';

interface Props {
  label: string;
  selected: string | undefined;
  onChange: (id: string) => void;
  tabs: { id: string; title: string; count?: number; content: ReactNode }[];
}

export function Tabs({ label, selected, onChange, tabs }: Props): ReactElement {
  // A remembered or linked tab may not be there now.
  const shown = tabs.find(({ id }) => id === selected) ?? tabs[0];
  return (
    <AriaTabs
      selectedKey={shown?.id}
      className="tabs"
      onSelectionChange={(id) => id !== shown?.id && onChange(String(id))}
    >
      <TabList className="tab-list" aria-label={label}>
        {tabs.map(({ id, title, count }) => (
          <Tab key={id} id={id} className="tab">
            {count ? `${title} (${formatCount(count)})` : title}
          </Tab>
        ))}
      </TabList>
      {tabs.map(({ id, content }) => (
        <TabPanel key={id} id={id} className="tab-panel stack">
          {content}
        </TabPanel>
      ))}
    </AriaTabs>
  );
}
