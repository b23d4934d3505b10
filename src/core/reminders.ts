export type Repeat = 'daily' | 'weekdays' | 'weekly' | 'monthly' | 'yearly';

export interface Reminder {
  id: string;
  content: string;
  /** When it next falls due, in milliseconds since 1970. */
  dueAt: number;
  /** The wall-clock time first asked for, with no offset. Repeats count from it, so 31 January returns on 31 March. */
  origin: string;
  timezone: string;
  repeat?: Repeat;
  status: 'pending' | 'delivered' | 'cancelled';
}

export type NewReminder = Omit<Reminder, 'id' | 'status'>;

export interface ReminderStore {
  /** Adding the twin of a pending reminder returns that one, so a call repeated after a cancel makes no duplicate. */
  add(reminder: NewReminder): { reminder: Reminder; isNew: boolean };
  list(which: 'pending' | 'all'): Reminder[];
  get(id: string): Reminder | undefined;
  cancel(id: string): void;
  /** The pending reminders whose time has come and that no process is announcing, the earliest first. */
  due(now: number): Reminder[];
  /** Takes one for this process alone, unless another got there first. It must then be settled or released. */
  claim(reminder: Reminder): boolean;
  /** Marks a claimed reminder delivered, or moves it to its next time. */
  settle(id: string, nextDueAt?: number): void;
  release(id: string): void;

  /** Whether some process is running `vuelta reminders watch`. */
  isWatched(): boolean;
  /** Says that this process is. It has to go on saying so. */
  noteWatching(): void;
  stopWatching(): void;
}
