import { clamp } from "../numbers.js";

export const SPEEDS = [0.5, 1, 2, 4, 8];
const STEPS_A_SECOND = 4;

/** Where the playback is. Every change calls `onChange`, which redraws the views. */
export class Player {
  step = 0;
  seat = 0;
  speed = 1;
  playing = false;
  onChange = () => {};
  onInspect = () => {};
  #frame = 0;

  constructor(story) {
    this.story = story;
  }

  /** Pauses at a step. */
  visit(step, seat = this.seat) {
    this.stop();
    this.step = clamp(Math.trunc(step), 0, this.story.last);
    this.chooseSeat(seat);
  }

  chooseSeat(seat) {
    if (this.story.seats.includes(seat)) this.seat = seat;
    this.onChange();
  }

  /** Chooses a seat, and asks for a look inside its bot. */
  inspect(seat) {
    this.chooseSeat(seat);
    if (seat === this.seat) this.onInspect();
  }

  stepBy(steps) {
    this.visit(this.step + steps);
  }

  nextMonth() {
    this.visit(this.story.monthStarts.find((step) => step > this.step) ?? this.story.last);
  }

  previousMonth() {
    this.visit(this.story.monthStarts.findLast((step) => step < this.step) ?? 0);
  }

  setSpeed(speed) {
    this.speed = clamp(speed, SPEEDS[0], SPEEDS.at(-1));
    this.onChange();
  }

  toggle() {
    if (this.playing) this.visit(this.step);
    else this.play();
  }

  play() {
    this.stop();
    if (this.step === this.story.last) this.step = 0;
    this.playing = this.story.last > 0;
    let [due, before] = [0, performance.now()];
    const tick = (now) => {
      due += (clamp(now - before, 0, 250) / 1000) * STEPS_A_SECOND * this.speed; // a hidden tab doesn't skip ahead
      before = now;
      this.#frame = requestAnimationFrame(tick);
      if (due < 1) return;
      this.step = Math.min(this.step + Math.floor(due), this.story.last);
      due %= 1;
      if (this.step === this.story.last) this.stop();
      this.onChange();
    };
    if (this.playing) this.#frame = requestAnimationFrame(tick);
    this.onChange();
  }

  stop() {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
  }
}
