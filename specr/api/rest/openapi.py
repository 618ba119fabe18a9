"""Describes each operation in OpenAPI, from the serializers that validate it."""

from typing import TYPE_CHECKING, Any, cast

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers

from specr.api.arguments import prepared
from specr.api.operations import Operation
from specr.api.schemas import Mapper, input_schema, object_of, reply_fields

if TYPE_CHECKING:
    from specr.api.rest.viewsets import OperationViewSet


class FailureSerializer(serializers.Serializer):
    success = serializers.BooleanField(help_text="Always false.")
    error = serializers.CharField(help_text="The cause, as a sentence.")

    def get_fields(self) -> dict[str, serializers.Field]:
        messages = serializers.ListField(child=serializers.CharField())
        return super().get_fields() | {
            "fields": serializers.DictField(child=messages, help_text="By parameter.")
        }


class OperationSchema(Mapper):
    @property
    def operation(self) -> Operation:
        return cast("OperationViewSet", self.view).operations[self.method]

    def get_operation_id(self) -> str:
        return self.operation.tool.name if self.operation.tool else self.operation.name

    def get_description(self) -> str:  # type: ignore[override]
        return self.operation.description

    def get_tags(self) -> list[str]:
        return [self.operation.path.partition("/")[0]]

    def get_override_parameters(self) -> list[Any]:
        schema = input_schema(self.operation.input)
        parameters = []
        for name, field in schema.get("properties", {}).items():
            in_path = f"{{{name}}}" in self.operation.path
            if in_path or self.method in ("GET", "DELETE"):
                parameter = OpenApiParameter(
                    name,
                    {key: value for key, value in field.items() if key != "description"},
                    location="path" if in_path else "query",
                    required=in_path or name in schema.get("required", ()),
                    description=field.get("description", ""),
                )
                parameters.append(parameter)
        return parameters

    def get_operation(self, *args: Any, **options: Any) -> Any:
        described = super().get_operation(*args, **options)
        for parameter in (described or {}).get("parameters", ()):
            if example := prepared(self.operation.input).fields[parameter["name"]].initial:
                parameter["example"] = example
            # Under `schema`, clients would spread an object's keys over the query string.
            if parameter["schema"].get("type") == "object":
                parameter["content"] = {
                    "application/json": {"schema": parameter.pop("schema"), "example": {}}
                }
        return described

    def get_request_serializer(self) -> Any:
        """What the path does not hold. /docs fills its form from the examples, or else with "string"."""
        schema, fields = input_schema(self.operation.input), prepared(self.operation.input).fields
        properties = {
            name: field
            for name, field in schema.get("properties", {}).items()
            if f"{{{name}}}" not in self.operation.path
        }
        if not properties:
            return None
        required = [name for name in schema.get("required", ()) if name in properties]
        for name, field in properties.items():
            if name not in required and "default" not in field:
                field["example"] = fields[name].initial or ""
        body = {"type": "object", "properties": properties} | ({"required": required} if required else {})
        return dict.fromkeys(self.map_parsers(), body)

    def get_response_serializers(self) -> Any:
        failures = {
            (414, "text/html"): OpenApiResponse(str, "The request line is longer than 8,190 bytes."),
            "default": OpenApiResponse(FailureSerializer, "The call failed."),
        }
        if self.operation.output is None:
            file = OpenApiResponse({"type": "string", "format": "binary"}, "The file.")
            return {(self.operation.status, "*/*"): file, **failures}
        body = object_of(
            {"success": {"type": "boolean", "const": True}, **reply_fields(self.operation, self)}
        )
        return {self.operation.status: OpenApiResponse(body, "The answer."), **failures}
