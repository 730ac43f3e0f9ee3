import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { REASON_KINDS, type TodaySettingsView, todaySettings } from '../../../shared/contract/today.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { REASON_NAMES, webhookTrouble } from '../../../shared/presentation/today-words.ts';
import { readTyped } from '../../../shared/presentation/typed-numbers.ts';
import { ActionButton, Button } from '../../components/Button.tsx';
import { Select } from '../../components/Fields.tsx';
import { attempt, InlineForm, useForm } from '../../components/Form.tsx';
import { KeyField } from '../../components/KeyField.tsx';
import { Card } from '../../components/Layout.tsx';
import { Notice, Query } from '../../components/States.tsx';
import { api, client } from '../../state/api.ts';
import { desktop } from '../../state/host.ts';
import { toast } from '../../state/toasts.ts';

const THRESHOLDS = [
  ['movePoints', 'Moved, in points', 'Since your last forecast'],
  ['modelPoints', 'Models disagree, in points', 'Between their median and you'],
  ['staleDays', 'Stale, in days', 'Since you forecast or reaffirmed'],
  ['closingDays', 'Closing, in days', 'Before it closes'],
] as const;

const FORMATS = [
  ['auto', 'By its address'],
  ['slack', 'Slack'],
  ['discord', 'Discord'],
  ['ntfy', 'ntfy'],
] as const;

interface Props {
  settings: TodaySettingsView;
}

function readThreshold([name, label]: (typeof THRESHOLDS)[number], text: string): number {
  const schema = todaySettings.shape[name];
  const { data } = schema.safeParse(readTyped(text));
  if (data === undefined) throw new UserError(`${label}: give a number from ${schema.minValue} to ${schema.maxValue}.`);
  return data;
}

function Thresholds({ settings }: Props): ReactElement {
  const form = useForm('alert thresholds', {
    movePoints: String(settings.movePoints),
    modelPoints: String(settings.modelPoints),
    staleDays: String(settings.staleDays),
    closingDays: String(settings.closingDays),
    alerts: settings.alerts as string[],
  });
  const save = useMutation(
    api.today.configure.mutationOptions({
      onSuccess() {
        form.draft.forget();
        toast('Saved.');
      },
    }),
  );
  const { value, lacks } = attempt(() => ({
    ...Object.fromEntries(THRESHOLDS.map((one) => [one[0], readThreshold(one, form.values[one[0]])])),
    alerts: REASON_KINDS.filter((kind) => form.values.alerts.includes(kind)),
  }));
  return (
    <Card title="Thresholds" about="They decide what Today lists. Each alert comes once, and only for your questions.">
      <InlineForm className="stack" act={() => value && save.mutate(value)}>
        <div className="field-grid">
          {THRESHOLDS.map(([name, label, hint]) => (
            <form.Text key={name} name={name} label={label} hint={hint} inputMode="decimal" />
          ))}
        </div>
        <form.Checks
          name="alerts"
          label="Alert me of"
          inRow
          choices={REASON_KINDS.map((kind) => [kind, REASON_NAMES[kind]])}
        />
        <div className="row">
          <Button writes type="submit" isDisabled={!value}>
            Save
          </Button>
          <span className="muted small">{lacks}</span>
        </div>
      </InlineForm>
    </Card>
  );
}

const PERMISSIONS = {
  default: 'While this tab is out of sight, the browser can show each alert as a notification.',
  granted: 'While this tab is open and out of sight, each alert is a notification.',
  denied: 'This browser blocks notifications from Reckoner. Allow them in its settings for this site.',
};

function BrowserNotifications(): ReactElement {
  const [permission, setPermission] = useState(Notification.permission);
  const ask = permission === 'default' && (
    <Button onPress={() => void Notification.requestPermission().then(setPermission)}>Allow notifications</Button>
  );
  return (
    <Card title="This browser" actions={ask}>
      <p className="muted">{PERMISSIONS[permission]}</p>
    </Card>
  );
}

function Webhook({ settings: { webhook, webhookFormat } }: Props): ReactElement {
  const configure = useMutation(api.today.configure.mutationOptions());
  const trouble = webhookTrouble(webhook);
  const test = (): Promise<void> => client.today.testWebhook().then(() => toast('The webhook took a test message.'));
  return (
    <Card title="Webhook" about="For Slack, Discord or ntfy. An alert on a private question leaves out its text.">
      {trouble && <Notice tone="bad">{trouble}</Notice>}
      <div className="columns">
        <KeyField
          name="Webhook address"
          noun="address"
          {...webhook}
          mayForget={webhook.waiting > 0}
          save={(url) => client.today.setWebhook({ url })}
        >
          <ActionButton isDisabled={!webhook.source} busy="Sending…" act={test}>
            Send a test
          </ActionButton>
        </KeyField>
        <Select
          writes
          label="Message format"
          hint="An address that is neither Discord’s nor ntfy’s gets Slack’s."
          choices={FORMATS}
          value={webhookFormat}
          onChange={(chosen) => configure.mutate({ webhookFormat: chosen })}
        />
      </div>
    </Card>
  );
}

export function AlertSettings(): ReactElement {
  return (
    <Query of={api.today.settings.queryOptions()} what="the settings">
      {(settings) => (
        <>
          <Thresholds settings={settings} />
          {!desktop && <BrowserNotifications />}
          <Webhook settings={settings} />
        </>
      )}
    </Query>
  );
}
