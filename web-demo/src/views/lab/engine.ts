// Runs the lab's jobs in a worker, one at a time. Of those that wait, only the latest is kept.
import { wrap, type Remote } from 'comlink';
import { messageOf } from '../../ui/attempt';
import type { Job } from './steps';
import type { Lab, Source } from './worker';

/** A job that nobody wants any more may run this long before its worker is replaced. */
const PATIENCE_MS = 2000;

export interface Request {
  source: Source;
  job: Job;
}

export interface Outcome {
  request: Request;
  before?: Awaited<ReturnType<Lab['open']>>;
  after?: Awaited<ReturnType<Lab['run']>>;
  refusal?: string;
}

export class Engine {
  readonly #report: (outcome: Outcome) => void;
  #worker!: Worker;
  #lab!: Remote<Lab>;
  #opened?: { source: Source; before: Outcome['before'] };
  #running?: Request;
  #waiting?: Request;
  #overdue = false;
  #timer?: number;

  constructor(report: (outcome: Outcome) => void) {
    this.#report = report;
    this.#start();
  }

  submit(request: Request): void {
    this.#waiting = request;
    if (this.#overdue) this.#restart();
    void this.#drain();
  }

  probe(pixel: number): Promise<number[][]> {
    return this.#lab.probe(pixel);
  }

  /** Calls that are under way never settle. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#worker.terminate();
  }

  #start(): void {
    this.#opened = this.#running = undefined;
    this.#overdue = false;
    this.#worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    this.#lab = wrap<Lab>(this.#worker);
    this.#worker.onerror = () => {
      const request = this.#waiting ?? this.#running;
      this.#overdue = true;
      if (request)
        this.#report({ request, refusal: 'The lab’s worker could not run. Reload the page.' });
    };
  }

  #restart(): void {
    this.stop();
    this.#start();
  }

  async #drain(): Promise<void> {
    while (!this.#running && this.#waiting) {
      const outcome: Outcome = { request: this.#waiting };
      const { source, job } = (this.#running = this.#waiting);
      this.#waiting = undefined;
      try {
        if (this.#opened?.source !== source) {
          this.#opened = undefined;
          this.#opened = { source, before: await this.#lab.open(source) };
        }
        outcome.before = this.#opened.before;
        this.#timer = setTimeout(() => this.#losePatience(), PATIENCE_MS);
        outcome.after = await this.#lab.run(job);
      } catch (error) {
        outcome.refusal = messageOf(error);
      }
      clearTimeout(this.#timer);
      this.#overdue = false;
      this.#running = undefined;
      this.#report(outcome);
    }
  }

  #losePatience(): void {
    this.#overdue = true;
    if (this.#waiting) this.submit(this.#waiting);
  }
}
