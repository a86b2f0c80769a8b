from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("frontend.urls")),
    path("api/v1/", include("annotation.api.urls")),
    path("admin/", admin.site.urls),
]
handler500 = "frontend.views.failures.server_error"
