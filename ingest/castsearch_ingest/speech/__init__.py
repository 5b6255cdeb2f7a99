"""Turn audio into cues. Every job here takes a file and plain values, and returns plain values, so it runs anywhere.

1. The recording is cut at pauses into spans. Each is one job, and is committed when it ends.
2. Silero's voice detector marks the speech, which is packed into Whisper's 30-second windows. A span's windows are
   decoded greedily in batches, with no text carried between them.
3. Sound that the detector rejects still goes to Whisper, unless it is silent or steady, and is kept if Whisper is sure
   of more than a stock phrase. A window that loops, or leaves a stretch of voice without words, is split and decoded
   again. Repeated words are kept when the audio is long enough to hold them.
4. A window in which doubted words sound like a known name is decoded again, with that name as the prompt.
5. BIC on cepstral coefficients finds changes of voice between words. Turns are clustered, words are reassigned by
   Viterbi, and voices are matched across the recording. If this step fails, the text is stored without speakers.
"""
