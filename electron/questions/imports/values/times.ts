import { DateTime, FixedOffsetZone, Info, type Zone } from 'luxon';
import type { DateOrder, ImportOptions } from '../../../../shared/contract/imports.ts';
import { UserError } from '../../../../shared/model/errors.ts';
import { SECOND } from '../../../../shared/model/time.ts';
import { BadRow, type Notes, quoted } from '../notes.ts';
import { isMissing, type ReadCell, remembering } from './cells.ts';
import { type Day, type Spelling, spell } from './dates.ts';
import type { Sighting } from './numbers.ts';

/** Seconds or milliseconds since 1970, for the years 2001 to 2096. */
const EPOCH = /^[1-3]\d{9}(\.\d+|\d{3}(\.0+)?)?$/;

/** Which end of its day a bare date stands for. */
export type Edge = 'start' | 'end';

function exists(day: Day): boolean {
  return day.year >= 1000 && Number.isFinite(day.month) && DateTime.fromObject(day, { zone: 'utc' }).isValid;
}

/** Reads all the times of a file in one date order, and gathers what they say of that order. */
export class Times {
  private order: DateOrder;
  private readonly isChosen: boolean;
  private readonly zone: Zone;
  private readonly seen: Partial<Record<DateOrder | 'either', Sighting & { column: string }>> = {};

  constructor({ dateOrder, timeZone }: ImportOptions) {
    this.isChosen = dateOrder !== undefined;
    this.order = dateOrder ?? 'dmy';
    this.zone =
      timeZone === undefined ? FixedOffsetZone.utcInstance : Info.normalizeZone(timeZone.replace(/^(?=[+-])/, 'UTC'));
    if (!this.zone.isValid)
      throw new UserError(`${quoted(timeZone ?? '')} is not a time zone. Name one such as Europe/Berlin or UTC+8.`);
  }

  /** A reader of one column's times, in epoch milliseconds. Take a new one after `settle`. */
  reader(column: string, edge: Edge): ReadCell<number | undefined> {
    return remembering((text, row) => {
      if (isMissing(text)) return undefined;
      if (EPOCH.test(text)) return Math.round(Number(text) * (Number(text) < 1e12 ? SECOND : 1));
      const spelling = spell(text);
      const day = spelling && this.dayIn(spelling, { text, row, column });
      const time = day && this.place(spelling, day, edge);
      if (!time?.isValid)
        throw new BadRow(
          `${quoted(text)} is not a date or time that can be read. Write it as 2026-03-04 or 2026-03-04T15:30Z.`,
          { column },
        );
      const { clock } = spelling ?? {};
      if (
        clock &&
        (time.hour !== clock.hour % 24 || time.minute !== clock.minute || time.getPossibleOffsets().length > 1)
      ) {
        throw new BadRow(
          `${quoted(text)} falls in a change of the clocks in ${this.zone.name}. Add its offset from UTC.`,
          { column },
        );
      }
      return time.toMillis();
    });
  }

  /** A reader that gives a date one spelling and leaves other text alone, for a date that is part of an id. */
  respeller(column: string): ReadCell<string> {
    return remembering((text, row) => {
      const spelling = /^\d+$/.test(text) ? null : spell(text);
      const day = spelling && this.dayIn(spelling, { text, row, column });
      const time = day && DateTime.fromObject({ ...day, ...spelling.clock }, { zone: spelling.zone ?? 'utc' });
      return (
        time
          ?.toUTC()
          .toISO({ includeOffset: false, suppressMilliseconds: true })
          ?.replace(/T00:00:00$/, '') ?? text
      );
    });
  }

  /** Takes the order that the cells so far point to, and says whether that is a change. */
  settle(): boolean {
    const before = this.order;
    if (!this.isChosen) this.order = this.seen.mdy && !this.seen.dmy ? 'mdy' : 'dmy';
    return this.order !== before;
  }

  reportDoubt({ problems }: Notes): void {
    if (this.isChosen) return;
    const { dmy, mdy, either } = this.seen;
    if (dmy && mdy) {
      problems.addFirst(
        `${quoted(mdy.text)} starts with the month, but ${quoted(dmy.text)} in row ${dmy.row} starts with the day.`,
        { ...mdy, option: 'dateOrder' },
      );
    } else if (either && !dmy && !mdy) {
      problems.addFirst(`${quoted(either.text)} may start with the day or the month, and no row tells which.`, {
        ...either,
        option: 'dateOrder',
      });
    }
  }

  private dayIn({ days, isDotted }: Spelling, sighting: Sighting & { column: string }): Day | null {
    if (days.dmy.month === days.mdy.month) return exists(days.dmy) ? days.dmy : null;
    const possible = (['dmy', 'mdy'] as const).filter((order) => exists(days[order]));
    const [only] = possible;
    if (!only) return null;
    if (possible.length === 1) this.seen[only] ??= sighting;
    else if (!isDotted) this.seen.either ??= sighting;
    if (possible.includes(this.order)) return days[this.order];
    // With no order chosen, either the file is read again in this one, or the two orders are reported as a clash.
    return this.isChosen ? null : days[only];
  }

  private place({ clock, zone }: Spelling, day: Day, edge: Edge): DateTime {
    const time = DateTime.fromObject({ ...day, ...clock }, { zone: zone ?? this.zone });
    return clock === null && edge === 'end' ? time.endOf('day') : time;
  }
}
