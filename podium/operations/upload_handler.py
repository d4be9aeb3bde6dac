from django.core.files.uploadhandler import TemporaryFileUploadHandler

from competitions.storage import no_room, room_left


class SparingUploadHandler(TemporaryFileUploadHandler):
    """Spools to the data folder, but never into the room that the database needs to record scores."""

    chunk_size = 256 << 10

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        if room_left() < len(raw_data):
            self.upload_interrupted()
            raise no_room()
        super().receive_data_chunk(raw_data, start)
