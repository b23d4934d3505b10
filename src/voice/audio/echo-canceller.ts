/** WebRTC's echo canceller, through LiveKit's bindings. It takes what is played out of what the microphone hears. */
import { bytesOf, FRAME_MS, joined, LISTENING_RATE, SPEAKING_RATE } from './pcm.ts';

const PLAYED_FRAME = (SPEAKING_RATE * FRAME_MS) / 1000;
/** More than this waiting means that the microphone has skipped, and the oldest of it has long been played. */
const MOST_WAITING = PLAYED_FRAME * 40;

export interface EchoCanceller {
  played(samples: Int16Array): void;
  /** Cleans one 10 ms frame in place. */
  clean(frame: Int16Array): void;
}

export async function openEchoCanceller(): Promise<EchoCanceller> {
  const { default: livekit } = await import('@livekit/rtc-ffi-bindings');
  const { FfiRequest, FfiResponse, livekitFfiRequest, livekitInitialize, livekitRetrievePtr } = livekit;
  const request = (message: NonNullable<ConstructorParameters<typeof FfiRequest>[0]>['message']) =>
    FfiResponse.fromBinary(livekitFfiRequest(new FfiRequest({ message }).toBinary())).message;

  livekitInitialize(() => {}, false, 'vuelta');
  const created = request({
    case: 'newApm',
    value: {
      echoCancellerEnabled: true,
      highPassFilterEnabled: true,
      noiseSuppressionEnabled: false,
      gainControllerEnabled: false,
    },
  });
  const apmHandle = created.case === 'newApm' ? created.value.apm?.handle?.id : undefined;
  if (apmHandle === undefined) throw new Error('The echo canceller did not start.');

  function feed(stream: 'apmProcessStream' | 'apmProcessReverseStream', frame: Int16Array, sampleRate: number): void {
    const dataPtr = livekitRetrievePtr(bytesOf(frame));
    const { value } = request({
      case: stream,
      value: { apmHandle, dataPtr, size: frame.byteLength, sampleRate, numChannels: 1 },
    });
    if (value && 'error' in value && value.error) throw new Error(String(value.error));
  }

  let waiting: Int16Array = new Int16Array();
  const reference = new Int16Array(PLAYED_FRAME);
  return {
    played(samples) {
      waiting = joined([waiting, samples]).subarray(-MOST_WAITING);
    },
    // The microphone is the clock: for each of its frames, one frame of what was played, or of silence.
    clean(frame) {
      reference.fill(0).set(waiting.subarray(0, PLAYED_FRAME));
      waiting = waiting.subarray(PLAYED_FRAME);
      feed('apmProcessReverseStream', reference, SPEAKING_RATE);
      feed('apmProcessStream', frame, LISTENING_RATE);
    },
  };
}
