/** WebRTC's echo canceller, through LiveKit's bindings. It takes what is played out of what the microphone hears. */
import { bytesOf, LISTENING_RATE, SPEAKING_RATE } from './pcm.ts';

/** Cleans 10 ms from the microphone in place, given the 10 ms that the speaker is playing. */
export type EchoCanceller = (heard: Int16Array, played: Int16Array) => void;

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

  return (heard, played) => {
    feed('apmProcessReverseStream', played, SPEAKING_RATE);
    feed('apmProcessStream', heard, LISTENING_RATE);
  };
}
